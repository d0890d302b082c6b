"""How the hot loops are compiled with Numba, and how they describe their state."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ParamSpec, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
import xxhash
from numba.core import caching, event
from numba.extending import register_jitable
from numpy.typing import NDArray

_P = ParamSpec("_P")
_R = TypeVar("_R")

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Records = NDArray[Any]
"""An array made by `records`."""

Int = Annotated[int, "i8"]
Float = Annotated[float, "f4"]

CACHE_LINE = 64

# Kernels allocate nothing, so they do without Numba's reference counting, which is slow to compile and run.
_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_rewrites": True,
    "fastmath": {"reassoc", "contract"},
}


class _QuickCache(caching.FunctionCache):
    """Numba's own first loads its whole compiler and run-time library, which takes a fifth of a second.

    A kernel that allocates nothing needs neither, and compiling still loads both.
    """

    def load_overload(self: Any, sig: Any, target_context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def kernel(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # Numba's cache misses edits to a callee in another file, so the cache's name carries all their sources.
    function.__qualname__ += f"_{sources_digest()}"
    dispatcher: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # No folder can be written. The kernel is then compiled in every process.
        dispatcher._cache = _QuickCache(function)  # type: ignore[no-untyped-call]
    return cast("Callable[_P, _R]", dispatcher)


def step(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Compile a function that only kernels and other steps call."""
    return register_jitable(**_OPTIONS)(function)


def records(layout: type, count: int = 1) -> Records:
    """A zeroed array of records with a field for each attribute of `layout`.

    An attribute is `Annotated[type, NumPy format]`, `Annotated[Records, (layout, count)]` or another layout.
    Nesting lets a kernel pass all its state as one pointer, which compiles faster than many arrays do.
    """
    size = count * _dtype(layout).itemsize
    room = np.zeros(size + CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE :][:size].view(_dtype(layout))


@cache
def _dtype(hint: Any) -> np.dtype[Any]:
    if get_origin(hint) is not Annotated:
        return _struct(get_type_hints(hint, include_extras=True))
    form = get_args(hint)[1]
    found: np.dtype[Any] = np.dtype((_dtype(form[0]), (form[1],)) if isinstance(form, tuple) else form)
    return found


def _struct(fields: dict[str, Any]) -> np.dtype[Any]:
    """As C would lay it out, but large fields begin on a cache line, so that their items straddle none."""
    formats, offsets, end, widest = list(map(_dtype, fields.values())), [], 0, 1
    for form in formats:
        unit = CACHE_LINE if form.itemsize >= 8 * CACHE_LINE else form.alignment
        offsets.append(end + -end % unit)
        end, widest = offsets[-1] + form.itemsize, max(widest, unit)
    size = end + -end % widest
    return np.dtype({"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": size}, True)


@cache
def sources_digest() -> str:
    """Changes whenever the code or weights that decide anything do."""
    package = Path(__file__).parent
    stages = [package / stage for stage in ("features", "organise", "bursts")]
    sources = sorted(path for stage in stages for kind in ("*.py", "*.json") for path in stage.rglob(kind))
    shared = ("bits", "changes", "compiled", "moments", "prefetching", "raised", "script")
    sources += [package / f"{name}.py" for name in shared]
    return xxhash.xxh32_hexdigest(b"".join(path.read_bytes() for path in sources))


class _CompilationNotice(event.Listener):
    """Says why the first run pauses."""

    given = False

    def on_start(self, started: Any) -> None:
        dispatcher = started.data["dispatcher"]
        if not self.given and dispatcher.py_func.__module__.startswith("newshive."):
            self.given, kept = True, isinstance(dispatcher._cache, _QuickCache)
            how_often = "once" if kept else "each time, unless NUMBA_CACHE_DIR names a writable folder"
            logging.getLogger("newshive").info(
                f"Compiling for this machine. This takes up to 20 seconds, {how_often}."
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompilationNotice())  # type: ignore[no-untyped-call]
