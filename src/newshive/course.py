"""The course that coverage takes: a burst's peak and end, and a story's phase."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from newshive.moments import DAY, HOUR
from newshive.raised import LONGEST, QUIET
from newshive.records import Phase

LATELY, BEFORE = DAY, 4 * DAY
"""A phase compares a story's share of the reports in these two spans, one after the other."""
_STILL_BURSTING = 6 * HOUR
"""For this long after a burst's latest report."""
_DEVIATIONS, _FACTOR = 1.65, 1.4
"""A change must be beyond chance, and large enough to matter."""


class Counts(NamedTuple):
    lately: int
    before: int


def peak_and_end(
    times: Sequence[int], detected: int | None, now: int | None
) -> tuple[int | None, int | None]:
    """Of a burst whose reports have these times, in order. It has no end while it may still go on."""
    if not times:
        return None, None
    hours = [(at, bisect_right(times, time + HOUR)) for at, time in enumerate(times)]
    first, stop = max(hours, key=lambda hour: hour[1] - hour[0])
    over = now is None or detected is None or now > min(max(times[-1], detected) + QUIET, detected + LONGEST)
    return times[(first + stop) // 2], times[-1] if over else None


def ongoing(times: Sequence[int], detected: int | None, now: int | None) -> bool:
    """Whether a burst was raised, or had a report, so shortly before `now` that it counts as going on."""
    if now is None or detected is None or now > detected + LONGEST:
        return False
    return now - max([detected, *times[: bisect_right(times, now)][-1:]]) <= _STILL_BURSTING


def phase(story: Counts, stream: Counts, age: int, stream_age: int, bursting: bool) -> Phase:
    """Shares of the stream are compared, so that nothing fades because it is Sunday."""
    if bursting:
        return "bursting"
    if age < LATELY:
        return "new"
    if not story.lately + story.before:
        return "fading"
    # The story had no share of the days before it began.
    usual = stream.before * min(max(age - LATELY, LATELY / 4) / min(BEFORE, max(stream_age - LATELY, 1)), 1)
    # If nothing changed, each of the story's reports is a late one with this chance.
    chance, total = stream.lately / (stream.lately + usual), story.lately + story.before
    excess, spread = story.lately - total * chance, math.sqrt(total * chance * (1 - chance))
    now, then = story.lately * usual, story.before * stream.lately
    if excess > _DEVIATIONS * spread and now > _FACTOR * then:
        return "growing"
    if (-excess > _DEVIATIONS * spread and then > _FACTOR * now) or (stream.lately and not story.lately):
        return "fading"
    return "steady"
