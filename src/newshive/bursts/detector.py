"""Takes each report through the tests, and raises the bursts that clear the bar."""

from typing import Annotated, NamedTuple

import numpy as np

from newshive.bursts import budget, doubt, kin, ongoing, surprise, vocabulary
from newshive.bursts.recent import KEPT, Recent, Report, follow, since
from newshive.bursts.rise import MOST_REPORTS, Rise, locate
from newshive.bursts.surprise import BASELINE, LEAST_REPORTS
from newshive.compiled import Flags, Floats, Int, Ints, Records, kernel, records, step
from newshive.features.lexicon import piece_vectors
from newshive.moments import UNDATED
from newshive.organise.protocol import Batch, Placements
from newshive.raised import Findings, Raised

_SMALL_CROWD = 14
_LOCAL_LEAD = 0.5
"""A new turn shares words with its topic's past, and so never looks as surprising as a new event."""


class _Finding:
    position: Int
    detected: Int
    rise: Rise
    articles: Annotated[Ints, f"{MOST_REPORTS}i8"]


class _Memory:
    recent: Recent
    vocabulary: vocabulary.Vocabulary
    ongoing: ongoing.Ongoing
    doubt: doubt.Doubt
    budget: budget.Budget
    learned: Int
    """The position at which there first was a baseline, or 0."""


class _Scratch:
    past: surprise.Past
    kin: kin.Kin
    routine: Report


class _Work(NamedTuple):
    counted: Flags
    pieces: Floats
    per_day: float
    scratch: Records
    findings: Records
    sequels: Ints
    """For each article, the position that raised the burst which it goes on with, or 0."""


class Detector:
    def __init__(self, per_day: float) -> None:
        self.per_day = per_day
        self._memory, self._scratch = records(_Memory), records(_Scratch)
        self.state = {"memory": self._memory}

    def detect(self, batch: Batch, placed: Placements) -> Findings:
        times, first, size = batch.times, batch.first_position, len(placed.articles)
        backlog = (
            (times.clock != UNDATED) & (times.own >= times.clock - BASELINE) & (times.own <= times.clock)
        )
        counted = (times.current | backlog) & (batch.originals == 0) & (placed.articles["story"] != 0)
        findings, sequels = records(_Finding, size + 1), np.zeros(size, np.int64)
        work = _Work(counted, piece_vectors(), float(self.per_day), self._scratch, findings, sequels)
        found = _detect(self._memory, batch, placed.articles, placed.changes, work)
        going_on = np.flatnonzero(sequels)
        return Findings(
            list(map(_raised, findings[:found])),
            list(zip(sequels[going_on].tolist(), (first + going_on).tolist(), strict=True)),
            int(self._memory["learned"][0]),
        )


def _raised(finding: Records) -> Raised:
    position, detected, (_, expected, story, topic, local, observed, _), articles = finding.item()
    cited = sorted(articles[:observed].tolist())
    return Raised(position, bool(local), detected, story, topic, round(expected, 3), cited)


@kernel
def _detect(memories: Records, batch: Batch, placed: Records, changes: Ints, work: _Work) -> int:
    memory, scratch, times, found, change = memories[0], work.scratch[0], batch.times, 0, 0
    recent = memory.recent
    for article in range(len(placed)):
        position, now, routine = batch.first_position + article, times.clock[article], batch.routine[article]
        while change < len(changes) and changes[change, 0] == position:
            kind, subject, other = changes[change, 1], changes[change, 2], changes[change, 3]
            follow(recent, since(recent, now - BASELINE), kind, subject, other)
            change += 1
        if not work.counted[article]:
            continue
        at = (recent.latest + 1) % KEPT
        report = scratch.routine if routine else recent.reports[at]
        vocabulary.read(memory.vocabulary, batch.features, work.pieces, article, routine, report)
        if routine:
            continue
        recent.latest += 1
        recent.stories[at], recent.topics[at] = placed[article].story, placed[article].topic
        recent.clocks[at], report.position, report.date = now, position, times.own[article]
        report.timely, report.backlog = recent.timely, not times.current[article]
        report.source, report.burst = batch.features.sources[article], 0
        recent.timely += times.current[article]
        kin.index(recent, memory.vocabulary)

        if not surprise.look_back(scratch.past, recent, now):
            continue
        memory.learned = memory.learned or position
        # A date ahead of the clock is not confirmed yet. The report counts once the clock has passed it.
        if report.backlog or report.date > now:
            continue
        if doubt.wants_trial(memory.doubt, report.lot, scratch.past.reports_a_day, now):
            kin.find(scratch.kin, recent, memory.vocabulary, scratch.past.oldest, recent.latest)
            doubt.try_out(memory.doubt, scratch.kin, scratch.past.oldest, scratch.past.start, now)
        work.sequels[article] = report.burst = ongoing.burst_of(memory.ongoing, recent, recent.latest, now)
        finding = work.findings[found]
        if not report.burst and _bursts(memory, scratch.kin, scratch.past, work.per_day, finding.rise):
            finding.position, finding.detected = position, now
            for one in range(finding.rise.observed):
                finding.articles[one] = recent.reports[finding.rise.reports[one] % KEPT].position
            found += 1
    return found


@step
def _bursts(memory: _Memory, near: kin.Kin, past: surprise.Past, per_day: float, rise: Rise) -> bool:
    """Whether the latest report raises a burst."""
    recent = memory.recent
    now, lot = recent.clocks[recent.latest % KEPT], recent.reports[recent.latest % KEPT].lot
    budget.advance(memory.budget, now)
    stride = budget.stride(memory.budget, past.reports_a_day, per_day)
    if lot % stride:
        return False
    # Most reports have too few kin in the window, which is far quicker to search than the baseline.
    kin.find(near, recent, memory.vocabulary, past.start, past.start)
    # One more among dozens changes little, so a large crowd is tested only now and then.
    if near.count < LEAST_REPORTS or lot // stride % (1 + near.count // _SMALL_CROWD):
        return False
    kin.find(near, recent, memory.vocabulary, past.oldest, past.start)
    least = doubt.least_evidence(memory.doubt, past.reports_a_day)
    if not surprise.measure(rise, near, recent, memory.vocabulary, past, least):
        return False
    locate(rise, recent, memory.vocabulary, past.oldest)
    if rise.priority + _LOCAL_LEAD * rise.local < budget.bar(memory.budget, past.reports_a_day, per_day):
        return False

    budget.spend(memory.budget, per_day)
    ongoing.begin(memory.ongoing, recent, rise)
    for one in range(near.count):
        number = near.numbers[one]
        if number >= past.start and not recent.reports[number % KEPT].burst:
            recent.reports[number % KEPT].burst = ongoing.burst_of(memory.ongoing, recent, number, now)
    return True
