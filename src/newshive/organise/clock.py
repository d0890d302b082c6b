"""The stream's clock, which follows an archive's dates, unfooled by a bad one, or live first-seen times."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from newshive.compiled import Flags, Ints
from newshive.moments import DAY, HOUR, UNDATED
from newshive.rows import Sighting, Timing

_LATE = 6 * HOUR
_CONFIRMATIONS = 5
_AGREEMENT = 7 * DAY
_SPARSE_CONFIRMATIONS = 12
"""A stream with only a few articles a month never agrees within a week, so a longer run moves it instead."""


class Times(NamedTuple):
    own: Ints
    """Each article's date, or the clock for one that has none."""
    clock: Ints
    """The clock once the article was seen."""
    current: Flags
    """Whether it has a date near the clock and is no backfill. Only such an article may raise a burst."""


class Clock:
    def __init__(self) -> None:
        # The clock, and then the dates of the articles in a row that were ahead of it.
        self.state = {"times": np.full(1 + _SPARSE_CONFIRMATIONS, UNDATED, np.int64)}

    def follow(self, timings: Sequence[Timing]) -> Times:
        saved = self.state["times"]
        now, *ahead = saved.tolist()
        ahead = [date for date in ahead if date != UNDATED]
        readings: list[int] = []
        dates, backfill = [], np.zeros(len(timings), np.bool_)
        for date in timings:
            if isinstance(date, Sighting):
                now, ahead = max(now, date.seen), []
                backfill[len(readings)], date = date.backfill, date.published
            elif date is None:
                pass
            elif date <= now + HOUR:
                now, ahead = max(now, date), []
            else:
                ahead.append(date)
                if confirmed := _confirming(ahead, now):
                    now = min(confirmed)
                    ahead = [date for date in confirmed if date > now + HOUR]
            readings.append(now)
            dates.append(date)
        saved[:] = [now, *ahead, *[UNDATED] * (_SPARSE_CONFIRMATIONS - len(ahead))]

        clock = np.array(readings, np.int64)
        claimed = np.array([UNDATED if date is None else date for date in dates], np.int64)
        dated = claimed != UNDATED
        return Times(
            np.where(dated, claimed, clock),
            clock,
            dated & ~backfill & (claimed >= clock - _LATE) & (claimed <= clock + DAY),
        )


def _confirming(ahead: list[int], now: int) -> list[int]:
    """The latest dates, if they bear one another out. The further the jump, the more it takes."""
    pair, few = ahead[-2:], ahead[-_CONFIRMATIONS:]
    if len(pair) == 2 and min(pair) <= now + DAY:
        return pair
    if len(few) == _CONFIRMATIONS and max(few) - min(few) <= _AGREEMENT:
        return few
    return ahead if len(ahead) == _SPARSE_CONFIRMATIONS else []
