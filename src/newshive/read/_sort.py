"""A stable sort by time, in bounded memory."""

import heapq
import math
import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

from newshive.errors import InputError
from newshive.read._convert import make_row
from newshive.rows import Row

MEMORY = 250 * 2**20
_PIECES = 2000
"""A spilled run is read back in this many pieces, so that thousands of runs fit in memory at once."""
_ROW_OVERHEAD = 500  # bytes: the tuple, the digest and the short fields

# A row's fields and then its time. The garbage collector loses interest in a bare tuple but never in a
# Row, and going over those again and again would add half to the time of reading.
_Keyed = tuple[Any, ...]
_fields, _time = itemgetter(slice(-1)), itemgetter(-1)


def sort_by_time(rows: Iterable[Row]) -> tuple[int, Iterator[Row]]:
    """Take in all rows; return their number and their order. An undated row follows the one before it."""
    run: list[_Keyed] = []
    spilled: list[Iterator[_Keyed]] = []
    time, size, total = -math.inf, 0, 0
    for row in rows:
        if row.published is not None:
            time = row.published
        run.append((*row, time))
        size += size_of(row)
        if size > MEMORY:
            spilled.append(_spill(run))
            run, size, total = [], 0, total + len(run)
    run.sort(key=_time)
    # With so much input, the last run's memory is better left to the stages that follow.
    ordered = heapq.merge(*spilled, _spill(run), key=_time) if spilled else run
    return total + len(run), map(make_row, map(_fields, ordered))


def size_of(row: Row) -> int:
    """About how many bytes it takes in memory."""
    return _ROW_OVERHEAD + row.text.__sizeof__() + row.title.__sizeof__() + row.extra.__sizeof__()


def _spill(run: list[_Keyed]) -> Iterator[_Keyed]:
    run.sort(key=_time)
    try:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        starts = range(0, len(run), 1 + len(run) // _PIECES)
        loaded = (keyed for _ in starts for keyed in pickle.load(file))
        weakref.finalize(loaded, file.close)  # The caller may never read it to the end.
        for start in starts:
            pickle.dump(run[start : start + starts.step], file)
        file.seek(0)
    except OSError as error:
        raise InputError(
            f"Cannot sort the input in the temporary folder ({error.strerror}). Set TMPDIR to one with room."
        ) from None
    return loaded
