"""The bursts that are still going on, so that one event raises one."""

from typing import Annotated

from newshive.bursts.recent import KEPT, TERMS, Recent, Report, append, covered, empty, holds
from newshive.bursts.rise import Rise, holders
from newshive.compiled import Int, Records, step
from newshive.moments import HOUR
from newshive.raised import LONGEST, QUIET

_ROOM = 256
_SAME_EVENT = 0.5
"""The share of a burst's words that a report must have to be part of it."""
_SAME_STORY = 6 * HOUR
"""For this long, being in its story is enough. A later turn of that story may burst again."""


class _Burst:
    gist: Report
    """Its position is that of raising, and its terms those that its reports share."""
    detected: Int
    story: Int
    last: Int


class Ongoing:
    raised: Int
    bursts: Annotated[Records, (_Burst, _ROOM)]


@step
def burst_of(ongoing: Ongoing, recent: Recent, number: int, now: int) -> int:
    """The position that raised the burst which this report is part of, or 0."""
    for serial in range(ongoing.raised - 1, max(0, ongoing.raised - _ROOM) - 1, -1):
        burst = ongoing.bursts[serial % _ROOM]
        age = now - burst.detected
        if age > LONGEST:
            break
        in_story = age < _SAME_STORY and recent.stories[number % KEPT] == burst.story
        if now - burst.last <= QUIET and (
            in_story or covered(burst.gist, recent.reports[number % KEPT]) >= _SAME_EVENT
        ):
            burst.last = now
            return int(burst.gist.position)
    return 0


@step
def begin(ongoing: Ongoing, recent: Recent, rise: Rise) -> None:
    burst, latest = ongoing.bursts[ongoing.raised % _ROOM], recent.reports[recent.latest % KEPT]
    burst.detected = burst.last = recent.clocks[recent.latest % KEPT]
    gist, burst.story = burst.gist, rise.story
    gist.position = latest.position
    empty(gist)
    ongoing.raised += 1
    for one in range(rise.observed):
        report = recent.reports[rise.reports[one] % KEPT]
        report.burst = latest.position
        for at in range(report.length):
            term = report.terms[at]
            used = holders(rise, rise.observed, recent, term)
            if used > 1 and 3 * used >= rise.observed and gist.length < TERMS and not holds(gist, term):
                append(gist, term, float(used))
