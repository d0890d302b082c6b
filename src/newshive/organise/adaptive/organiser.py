"""Runs articles through the story and topic steps, and tidies the working set at fixed counts."""

import numpy as np

from newshive.compiled import Records, kernel, records, step
from newshive.features.lexicon import piece_vectors
from newshive.moments import UNDATED
from newshive.organise.adaptive import stories, topics
from newshive.organise.adaptive.decide import Evidence, load_models
from newshive.organise.adaptive.shelf import CANDIDATES, current, new_search, new_shelf, tidy
from newshive.organise.adaptive.signature import Likeness, Probe, Signature, spread
from newshive.organise.adaptive.weigh import Tally, forget_half, new_statistics, weigh
from newshive.organise.adaptive.working import Desk, Stream, Working
from newshive.organise.protocol import Batch, Placement, Placements
from newshive.organise.reprints import MEMORY

_STORY_SLOTS = 1 << 14
_TOPIC_SLOTS = 1 << 13
_TIDY_EVERY = 1 << 10
_FORGET_EVERY = 1 << 16
_CHANGES_PER_ARTICLE = 3

K = np.zeros(40, np.float32)
K[:15] = [30, 1, 1, 10, 0.3, 1, 0, 20, 3, 2, 100, -2, 0, 0, 16]
K[20:29] = [1.2, 0.4, 0.25, 2, 0.45, 0, 0.05, 0, 0.1]


class AdaptiveOrganiser:
    raises_bursts = False

    def __init__(self, remembered: int = 1) -> None:
        """`desk.evidence` keeps what the decisions saw for the last `remembered` log positions."""
        self._working = working = Working(
            records(Stream),
            new_statistics(),
            new_shelf(_STORY_SLOTS, buckets=1 << 17),
            new_shelf(_TOPIC_SLOTS, buckets=1 << 16),
            np.zeros(MEMORY, np.uint16),
        )
        self.desk = Desk(
            load_models(),
            piece_vectors(),
            records(Signature),
            records(Tally),
            records(Probe),
            new_search(_STORY_SLOTS),
            records(Likeness, CANDIDATES),
            records(Evidence, remembered * (CANDIDATES + 1)).reshape(remembered, -1),
            np.zeros((_CHANGES_PER_ARTICLE * _TIDY_EVERY, 4), np.int64),
            K,
        )
        self.state = {"stream": working.stream, "recent": working.recent, **working.statistics._asdict()}
        for level, shelf in (("story", working.stories), ("topic", working.topics)):
            self.state |= {f"{level}_{name}": array for name, array in shelf._asdict().items()}

    def place(self, batch: Batch) -> Placements:
        count = len(batch.originals)
        placed, changes = records(Placement, count), []
        start = 0
        while start < count:
            position = batch.first_position + start
            if position % _TIDY_EVERY == 0:
                self._tidy(position)
            stop = min(count, start + _TIDY_EVERY - position % _TIDY_EVERY)
            changed = _place(self._working, self.desk, batch, start, stop, placed)
            changes.append(self.desk.changes[:changed].copy())
            start = stop
        return Placements(placed, np.concatenate(changes))

    def _tidy(self, position: int) -> None:
        working, clock = self._working, self._working.stream["clock"][0]
        touched = working.stories.groups["touched"]
        idle = (touched != UNDATED) & (touched < clock - stories.IDLE)
        working.recent[:] = tidy(working.stories, idle, position, _TIDY_EVERY)[working.recent]
        # A topic only sleeps: it stays until its slot is needed, and wakes when its subject returns.
        never = np.zeros(_TOPIC_SLOTS, np.bool_)
        filed = working.stories.groups["topic"]
        filed[:] = tidy(working.topics, never, position, _TIDY_EVERY)[filed]
        if position % _FORGET_EVERY == 0:
            forget_half(working.statistics)


@kernel
def _place(working: Working, desk: Desk, batch: Batch, start: int, stop: int, placed: Records) -> int:
    stream = working.stream[0]
    stream.changes = 0
    for article in range(start, stop):
        stream.position, stream.clock = batch.first_position + article, batch.times.clock[article]
        original = batch.originals[article]
        slot = current(working.stories, working.recent[original % MEMORY]) if original else 0
        if not slot and _take(working, desk, batch, article):
            slot, runner_up = stories.choose(working, desk, placed[article])
            stories.add(working, desk, slot)
            topics.follow(working, desk, slot)
            if runner_up:
                slot = stories.merge_if_one(working, desk, slot, runner_up)
            topics.review(working, desk, slot)
        working.recent[stream.position % MEMORY] = slot
        story = working.stories.groups[slot]
        placed[article].story, placed[article].topic = (
            story.id,
            working.topics.groups[current(working.topics, story.topic)].id,
        )
    return int(stream.changes)


@step
def _take(working: Working, desk: Desk, batch: Batch, article: int) -> bool:
    """Puts an article on the desk, unless it has no words."""
    if batch.features.bounds[2 * article] == batch.features.bounds[2 * article + 2]:
        return False
    signature = desk.article[0]
    weigh(batch.features, article, working.statistics, desk.pieces, desk.tally[0], signature, desk.K)
    signature.first = signature.last = batch.times.own[article]
    signature.routine = batch.routine[article]
    spread(desk.probe[0], signature)
    return True
