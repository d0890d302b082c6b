"""The stream's clock, which follows the articles' dates and is not fooled by a bad one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from newshive.compiled import Flags, Ints
from newshive.moments import DAY, HOUR, UNDATED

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
    """Whether it has a date that is near the clock. Only such an article may raise a burst."""


class Clock:
    def __init__(self) -> None:
        # The clock, and then the dates of the articles in a row that were ahead of it.
        self.state = {"times": np.full(1 + _SPARSE_CONFIRMATIONS, UNDATED, np.int64)}

    def follow(self, dates: Sequence[int | None]) -> Times:
        saved = self.state["times"]
        now, *ahead = saved.tolist()
        ahead = [date for date in ahead if date != UNDATED]
        readings = []
        for date in dates:
            if date is None:
                pass
            elif date <= now + HOUR:
                now, ahead = max(now, date), []
            else:
                ahead.append(date)
                if confirmed := _confirming(ahead, now):
                    now = min(confirmed)
                    ahead = [date for date in confirmed if date > now + HOUR]
            readings.append(now)
        saved[:] = [now, *ahead, *[UNDATED] * (_SPARSE_CONFIRMATIONS - len(ahead))]

        clock = np.array(readings, np.int64)
        claimed = np.array([UNDATED if date is None else date for date in dates], np.int64)
        dated = claimed != UNDATED
        return Times(
            np.where(dated, claimed, clock),
            clock,
            dated & (claimed >= clock - _LATE) & (claimed <= clock + DAY),
        )


def _confirming(ahead: list[int], now: int) -> list[int]:
    """The latest dates, if they bear one another out. The further the jump, the more it takes."""
    pair, few = ahead[-2:], ahead[-_CONFIRMATIONS:]
    if len(pair) == 2 and min(pair) <= now + DAY:
        return pair
    if len(few) == _CONFIRMATIONS and max(few) - min(few) <= _AGREEMENT:
        return few
    return ahead if len(ahead) == _SPARSE_CONFIRMATIONS else []
