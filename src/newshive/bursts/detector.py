"""Tests each report's story for coverage well above what its past and the volume of other news predict."""

import math
from typing import Annotated

from newshive.bursts.recent import Recent, append, count, follow, new_recent, since
from newshive.compiled import Float, Int, Ints, kernel, records, step
from newshive.moments import DAY, HOUR
from newshive.organise.protocol import Batch, Placements
from newshive.raised import Raised

_WINDOW = 6 * HOUR
_BASELINE = 3 * DAY
_LEAST_BASELINE = 30
_LEAST_REPORTS = 4
_MOST_REPORTS = 64
_ORDINARY_REPORTS = 3.0
_LEAST_SURPRISE = 8.0
_RUNNING_REPORTS = 6


class _Finding:
    position: Int
    local: Int
    detected: Int
    story: Int
    topic: Int
    expected: Float
    observed: Int
    articles: Annotated[Ints, f"{_MOST_REPORTS}i8"]


class _Pace:
    bursts: Float
    """How many were raised lately, each fading over a day."""
    clock: Int


class Detector:
    def __init__(self) -> None:
        self._recent, self._pace = new_recent(), records(_Pace)
        self.state = {"pace": self._pace, **self._recent._asdict()}

    def detect(self, batch: Batch, placed: Placements) -> list[Raised]:
        findings = records(_Finding, len(placed.articles) + 1)
        counted = (
            batch.times.current & (batch.originals == 0) & ~batch.routine & (placed.articles["story"] != 0)
        )
        found = _detect(
            self._recent,
            self._pace,
            batch.first_position,
            batch.times,
            counted,
            placed.articles,
            placed.changes,
            findings,
        )
        return [
            Raised(
                position,
                bool(local),
                detected,
                story,
                topic,
                round(expected, 3),
                sorted(articles[:observed].tolist()),
            )
            for position, local, detected, story, topic, expected, observed, articles in findings[
                :found
            ].tolist()
        ]


@kernel
def _detect(recent, pace, first_position, times, counted, placed, changes, findings) -> int:
    found = change = 0
    for article in range(len(placed)):
        position, clock, date = first_position + article, times.clock[article], times.own[article]
        story, topic = placed[article].story, placed[article].topic
        while change < len(changes) and changes[change, 0] == position:
            follow(
                recent,
                since(recent, clock - _BASELINE),
                changes[change, 1],
                changes[change, 2],
                changes[change, 3],
            )
            change += 1
        if counted[article]:
            latest = append(recent, position, clock, date, story, topic)
            if date <= clock and _rises(recent, latest, pace[0], findings[found]):
                found += 1
    return found


@step
def _rises(recent: Recent, latest: int, pace: _Pace, finding: _Finding) -> bool:
    story, topic, now = recent.stories[latest], recent.topics[latest], recent.clocks[latest]
    start, oldest = since(recent, now - _WINDOW), since(recent, now - _BASELINE)
    if start - oldest < _LEAST_BASELINE or count(recent.stories, story, start, latest + 1) < _LEAST_REPORTS:
        return False
    share = (count(recent.stories, story, oldest, start) + _ORDINARY_REPORTS) / (start - oldest)
    observed, best = 0, 0.0
    for at in range(latest, start - 1, -1):
        if recent.stories[at] == story and recent.dates[at] <= now:
            if recent.cited[at]:
                recent.cited[latest] = True
                return False
            if observed < _MOST_REPORTS:
                finding.articles[observed] = recent.positions[at]
                observed += 1
                expected = share * (latest + 1 - since(recent, recent.clocks[at]))
                surprise = observed * math.log(observed / expected) - observed + expected
                if observed >= _LEAST_REPORTS and observed > expected and surprise > best:
                    best, finding.observed, finding.expected = surprise, observed, expected
    lately = pace.bursts * math.exp((pace.clock - now) / DAY) if pace.bursts else 0.0
    if best < _LEAST_SURPRISE + (lately / 6) ** 3:
        return False
    pace.bursts, pace.clock = lately + 1, now
    recent.cited[latest] = True
    finding.position, finding.detected, finding.story, finding.topic = (
        recent.positions[latest],
        now,
        story,
        topic,
    )
    finding.local = topic != 0 and count(recent.topics, topic, oldest, start) >= _RUNNING_REPORTS
    return True
