"""Lets a kernel ask for memory before it needs it, so that the waits for many far-flung records overlap."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from newshive.compiled import CACHE_LINE, step


@step
def prefetch(place: Any, size: int) -> None:
    """The first `size` bytes of a record or an array. It changes no result, and cannot fail."""
    offset = 0
    while offset < size:
        _prefetch_line(place, offset)
        offset += CACHE_LINE


def _typed(_: Any, place: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start, byte, number = arguments[0], ir.IntType(8).as_pointer(), ir.IntType(32)
        if isinstance(place, types.Array):
            start = context.make_array(place)(context, builder, start).data
        form = ir.FunctionType(ir.VoidType(), [byte, number, number, number])
        address = builder.gep(builder.bitcast(start, byte), [arguments[1]])
        # For reading, to be kept in every cache, and as data.
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [byte], form),
            [address, number(0), number(3), number(1)],
        )

    return types.void(place, offset), emit


_prefetch_line: Any = intrinsic(_typed)
