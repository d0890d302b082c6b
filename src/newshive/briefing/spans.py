"""Cuts a stretch of time into spans of a round length, and counts in them."""

from collections import Counter
from collections.abc import Iterable

from newshive.moments import DAY, HOUR, MINUTE, to_datetime
from newshive.profiles import Spans

_MOST = 64
_LENGTHS = (10 * MINUTE, 30 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 7 * DAY)


class Ruler:
    def __init__(self, times: Iterable[int | None], stream: tuple[int, int] | None) -> None:
        """Times outside the stream are bad dates, and would squeeze all the rest into one span."""
        start, end = stream or (0, -1)
        inside = [time for time in times if time is not None and start <= time <= end]
        first, last = min(inside, default=0), max(inside, default=-1)
        weeks = 1 + (last - first) // ((_MOST - 1) * _LENGTHS[-1])
        self._length = next(
            (length for length in _LENGTHS if last // length - first // length < _MOST), weeks * _LENGTHS[-1]
        )
        self._numbers = range(first // self._length, last // self._length + 1)

    @property
    def spans(self) -> Spans:
        starts = tuple(to_datetime(number * self._length) for number in self._numbers)
        return Spans(starts, self._length)

    def count(self, times: Iterable[int | None]) -> tuple[int, ...]:
        counts = Counter([time // self._length for time in times if time is not None])
        return tuple(counts[number] for number in self._numbers)
