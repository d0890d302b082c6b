"""Tests each report's story for coverage well above what its past and the volume of other news predict.

Expectations are shares of the reports around it, so the hour and the weekday need no model of their own.
"""

import math
from typing import Annotated

from newshive.bursts.recent import Recent, append, count, follow, since
from newshive.compiled import Flags, Float, Int, Ints, Records, kernel, records, step
from newshive.moments import DAY, HOUR, UNDATED
from newshive.organise.clock import Times
from newshive.organise.protocol import Batch, Placements
from newshive.raised import Raised

_WINDOW = 6 * HOUR
_BASELINE, _LONGEST_BASELINE = 3 * DAY, 90 * DAY
_LEAST_BASELINE = 30
_LEAST_REPORTS, _MOST_REPORTS = 4, 64
_ORDINARY_REPORTS = 3.0
"""What a story with no past is expected to draw in the span of the baseline."""
_LEAST_SURPRISE = 7.0
_CROWDED = 8.0
"""The bar rises steeply once more bursts than this were raised in about a day."""
_RUNNING_REPORTS = 8
"""A topic with this many reports in the baseline is running, and its bursts are local."""
_TOPIC_PRIOR = 0.5
"""How many of its topic's past reports a story with no past is credited with."""


class _Finding:
    position: Int
    local: Int
    detected: Int
    story: Int
    topic: Int
    expected: Float
    observed: Int
    articles: Annotated[Ints, f"{_MOST_REPORTS}i8"]


class _Memory:
    recent: Recent
    bursts: Float
    """How many were raised lately, each fading over a day."""
    last_burst: Int


class Detector:
    def __init__(self) -> None:
        self._memory = records(_Memory)
        self.state = {"memory": self._memory}

    def detect(self, batch: Batch, placed: Placements) -> list[Raised]:
        times, articles = batch.times, placed.articles
        backlog = (
            (times.clock != UNDATED) & (times.own >= times.clock - _BASELINE) & (times.own <= times.clock)
        )
        counted = (
            (times.current | backlog) & (batch.originals == 0) & ~batch.routine & (articles["story"] != 0)
        )
        findings = records(_Finding, len(counted) + 1)
        found = _detect(
            self._memory, batch.first_position, times, counted, articles, placed.changes, findings
        )
        return [_raised(*finding) for finding in findings[:found].tolist()]


def _raised(
    position: int,
    local: int,
    detected: int,
    story: int,
    topic: int,
    expected: float,
    observed: int,
    cited: Ints,
) -> Raised:
    return Raised(
        position, bool(local), detected, story, topic, round(expected, 3), sorted(cited[:observed].tolist())
    )


@kernel
def _detect(
    memories: Records,
    first_position: int,
    times: Times,
    counted: Flags,
    placed: Records,
    changes: Ints,
    findings: Records,
) -> int:
    recent, found, change = memories[0].recent, 0, 0
    for article in range(len(placed)):
        position, clock, date = first_position + article, times.clock[article], times.own[article]
        while change < len(changes) and changes[change, 0] == position:
            kind, subject, other = changes[change, 1], changes[change, 2], changes[change, 3]
            follow(recent, since(recent, clock - _BASELINE), kind, subject, other)
            change += 1
        if counted[article]:
            current = times.current[article]
            append(recent, position, clock, date, placed[article].story, placed[article].topic, not current)
            # A date ahead of the clock is not confirmed yet. The report counts once the clock has passed it.
            if current and date <= clock and _bursts(memories[0], findings[found]):
                found += 1
    return found


@step
def _bursts(memory: _Memory, finding: _Finding) -> bool:
    """Whether the latest report makes a burst of its story."""
    recent, latest = memory.recent, memory.recent.length - 1
    story, topic, now = recent.stories[latest], recent.topics[latest], recent.clocks[latest]
    start = since(recent, now - _WINDOW)
    if count(recent.stories, story, start, latest + 1) < _LEAST_REPORTS:
        return False
    # One event raises one burst: the mark passes on for as long as its reports keep coming.
    for at in range(latest, start - 1, -1):
        if recent.cited[at] and recent.stories[at] == story:
            recent.cited[latest] = True
            return False

    lately = memory.bursts * math.exp((memory.last_burst - now) / DAY) if memory.bursts else 0.0
    if _surprise(recent, start, finding) < _LEAST_SURPRISE + (lately / _CROWDED) ** 4:
        return False
    memory.bursts, memory.last_burst, recent.cited[latest] = lately + 1, now, True
    finding.position, finding.detected = recent.positions[latest], now
    finding.story, finding.topic = story, topic
    return True


@step
def _surprise(recent: Recent, start: int, finding: _Finding) -> float:
    """The highest Poisson log-likelihood ratio over the spans that end now and begin with one of its reports.

    Inside a running topic, a story is expected to keep its share of that topic's reports.
    """
    end = recent.length
    story, topic, now = recent.stories[end - 1], recent.topics[end - 1], recent.clocks[end - 1]
    # A thin stream needs longer to show what is usual.
    oldest = min(
        since(recent, now - _BASELINE), max(start - _LEAST_BASELINE, since(recent, now - _LONGEST_BASELINE))
    )
    all_past, past = start - oldest, count(recent.stories, story, oldest, start)
    topic_past = count(recent.topics, topic, oldest, start)
    for at in range(start, end):
        if recent.backlog[at]:
            all_past += 1
            past += recent.stories[at] == story
            topic_past += recent.topics[at] == topic
    if all_past < _LEAST_BASELINE:
        return 0.0
    finding.local = topic != 0 and topic_past - past >= _RUNNING_REPORTS

    observed = volume = topic_volume = 0
    best, untested = 0.0, False
    for at in range(end - 1, start - 1, -1):
        if not recent.backlog[at]:
            volume += 1
            topic_volume += recent.topics[at] == topic
            if recent.stories[at] == story and recent.dates[at] <= now and observed < _MOST_REPORTS:
                finding.articles[observed] = recent.positions[at]
                observed += 1
                untested = observed >= _LEAST_REPORTS
        # Reports with one timestamp have no order, as when only the day is known, so a span takes them all.
        if untested and (at == start or recent.clocks[at - 1] < recent.clocks[at]):
            untested = False
            expected = (past + _ORDINARY_REPORTS) * volume / all_past
            if finding.local:
                expected = max(expected, (past + _TOPIC_PRIOR) * topic_volume / topic_past)
            surprise = observed * math.log(observed / expected) - observed + expected
            if observed > expected and surprise > best:
                best, finding.observed, finding.expected = surprise, observed, expected
    return best
