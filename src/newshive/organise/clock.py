"""The stream's clock, which follows an archive's dates, unfooled by bad ones, or live first-seen times."""

import math
from bisect import insort
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from newshive.compiled import Flags, Ints
from newshive.moments import DAY, HOUR, LATE, UNDATED, latest_meant
from newshive.rows import Sighting, Timing

_MEMORY = 7 * DAY
_SKIPPED_PER_WITNESS = 200
_MOST_WITNESSES = 1000


class Times(NamedTuple):
    own: Ints
    """Each article's date, or the clock for one that has none."""
    clock: Ints
    """The clock once the article was seen."""
    current: Flags
    """Whether it has a date near the clock and is no backfill. Only such an article may raise a burst."""


class Clock:
    def __init__(self) -> None:
        self.state = {
            # The clock, and then the dates that are ahead of it and not yet borne out, in order.
            "times": np.full(1 + _MOST_WITNESSES, UNDATED, np.int64),
            # How many articles have come lately, each fading over about a week.
            "volume": np.zeros(1),
        }

    def follow(self, timings: Sequence[Timing]) -> Times:
        saved, volume = self.state["times"], float(self.state["volume"][0])
        now, ahead = int(saved[0]), saved[1:][saved[1:] != UNDATED].tolist()
        readings: list[int] = []
        dates, (live, backfill) = [], np.zeros((2, len(timings)), np.bool_)
        for date in timings:
            before = now
            if isinstance(date, Sighting):
                now, ahead = max(now, date.seen), []
                live[len(readings)], backfill[len(readings)], date = True, date.backfill, date.published
            elif date is None or date < now - LATE:
                pass
            elif date <= now + HOUR:
                now, ahead = max(now, date), []
            else:
                insort(ahead, date)
                while ahead and len(ahead) >= _witnesses(ahead[0], now, volume):
                    now = ahead.pop(0)
            volume = 1 + (volume if now == before else volume * math.exp((before - now) / _MEMORY))
            readings.append(now)
            dates.append(date)
        saved[0], saved[1:], self.state["volume"][0] = now, UNDATED, volume
        saved[1 : 1 + len(ahead)] = ahead

        clock = np.array(readings, np.int64)
        claimed = np.array([UNDATED if date is None else date for date in dates], np.int64)
        dated = claimed != UNDATED
        latest = claimed.copy()
        latest[live] = list(map(latest_meant, claimed[live].tolist()))
        return Times(
            np.where(dated, claimed, clock),
            clock,
            dated & ~backfill & (latest >= clock - LATE) & (claimed <= clock + DAY),
        )


def _witnesses(date: int, now: int, volume: float) -> int:
    """How many articles in a row must be dated then or later for the clock to move there.

    Sorting brings a file's mistyped years together, so the more news a jump would skip, the more it takes.
    """
    if now == UNDATED:
        return 5
    if date <= now + HOUR:
        return 1
    skipped = volume * (date - now) / _MEMORY
    doubt = min(skipped / _SKIPPED_PER_WITNESS, 7 + volume / 20)
    return min((2 if date <= now + DAY else 5) + int(doubt), _MOST_WITNESSES)
