"""This process's memory in MB, both resident and allocated. It needs Linux with glibc."""

import _sqlite3
import ctypes
import gc
import mmap
import os
import re
import sys
from collections.abc import Iterable
from functools import _lru_cache_wrapper
from pathlib import Path

import numpy as np

from newshive.features.lexicon import Lexicon
from newshive.store.memory import Memory
from newshive.swarm.trends import Trends

_MB, _PAGE = 2**20, mmap.PAGESIZE


class _MallocInfo(ctypes.Structure):
    _fields_ = [
        (name, ctypes.c_size_t)
        for name in "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks keepcost".split()  # noqa: SIM905
    ]


_mallinfo = ctypes.CDLL(None).mallinfo2
_mallinfo.restype = _MallocInfo
_sqlite_memory = ctypes.CDLL(getattr(_sqlite3, "__file__", None)).sqlite3_memory_used


def resident() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * _PAGE / _MB


def sqlite() -> float:
    """Nearly all of it is the cache of pages."""
    return _sqlite_memory() / _MB


def touched(arrays: Iterable[np.ndarray]) -> float:
    """The resident part of arrays of zeros, which take memory only as they are written to."""
    pages = 0
    with Path("/proc/self/pagemap").open("rb") as pagemap:
        for array in arrays:
            pagemap.seek(array.ctypes.data // _PAGE * 8)
            flags = np.frombuffer(pagemap.read(array.nbytes // _PAGE * 8), np.uint64)
            # Bit 56 marks a page of this process's own, and so not the shared page of zeros.
            pages += np.count_nonzero(flags & np.uint64(1 << 56))
    return pages * _PAGE / _MB


def allocated_with_and_without_caches() -> tuple[float, float]:
    """What malloc and Python's own allocator have handed out, touched or not.

    The caches are emptied in a forked copy, so that this process goes on as if it had not been measured.
    """
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.dup2(writing, sys.stderr.fileno())
            _report()
            _empty_bounded_caches()
            _report()
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        counts = re.findall(r"bytes in allocated blocks += +([\d,]+)", pipe.read())
    os.waitpid(child, 0)
    sizes = [int(count.replace(",", "")) / _MB for count in counts]
    assert len(sizes) == 4
    return sum(sizes[:2]), sum(sizes[2:])


def _report() -> None:
    """Python tells the size of its small objects only on standard error, so malloc's total joins it there."""
    gc.collect()
    sys._debugmallocstats()
    info = _mallinfo()
    print(f"bytes in allocated blocks = {info.uordblks + info.hblkhd}", file=sys.stderr, flush=True)


def _empty_bounded_caches() -> None:
    """Only those with a fixed limit. Anything else that grows is a leak, and must show."""
    for found in gc.get_objects():
        if type(found) is _lru_cache_wrapper and found.cache_parameters()["maxsize"]:
            found.cache_clear()
        elif type(found) in (Lexicon, Trends):
            found.__init__()
        elif type(found) is Memory:
            found.headlines.clear()
            found._members.clear()
