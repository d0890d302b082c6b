"""Runs articles through the story and topic steps, and tidies the working set at fixed counts."""

import json
from collections.abc import Callable, Iterator

import numpy as np

from newshive.compiled import Floats, Ints, Records, kernel, records, step
from newshive.features.lexicon import piece_vectors
from newshive.moments import UNDATED
from newshive.organise.adaptive import containers, stories, topics
from newshive.organise.adaptive.decide import WEIGHTS_FILE, Weights
from newshive.organise.adaptive.shelf import SLOTS, claim, current, find, tidy
from newshive.organise.adaptive.stream import advance
from newshive.organise.adaptive.tally import count_terms
from newshive.organise.adaptive.weigh import describe, forget_half
from newshive.organise.adaptive.working import DESK_LIMIT, Desk, Working
from newshive.organise.protocol import Batch, Placement, Placements
from newshive.organise.reprints import MEMORY

_TIDY_EVERY = 1 << 10
_FORGET_EVERY = 1 << 16


class AdaptiveOrganiser:
    raises_bursts = False

    def __init__(
        self, weights: Weights | None = None, witness: Callable[[Records], None] | None = None
    ) -> None:
        """For fitting: `weights` replace the shipped ones, and `witness` is shown all `Evidence`."""
        self._working, self._desk, self._witness = records(Working), records(Desk), witness
        self.state = {"working": self._working}
        for decision, model in (weights or json.loads(WEIGHTS_FILE.read_bytes())).items():
            for name, values in model.items():
                self._desk[decision][name] = values
        self.resume(1, 1)
        self._tidy(1)

    def place(self, batch: Batch) -> Placements:
        placed, changes, desk = records(Placement, len(batch.originals)), [], self._desk[0]
        for start, stop in self._between_tidyings(batch):
            while start < stop:
                start = _place(self._working, self._desk, piece_vectors(), batch, start, stop, placed)
                changes.append(desk["changes"][: desk["change_count"]].copy())
                if self._witness:
                    self._witness(desk["evidence"][: desk["evidence_count"]].copy())
        return Placements(placed, np.concatenate(changes))

    def recall(self, batch: Batch, stories: Ints, topics: Ints) -> None:
        for start, stop in self._between_tidyings(batch):
            _recall(self._working, self._desk, piece_vectors(), batch, start, stop, stories, topics)

    def resume(self, next_story: int, next_topic: int) -> None:
        self._working["stories"]["next_id"], self._working["topics"]["next_id"] = next_story, next_topic

    def _between_tidyings(self, batch: Batch) -> Iterator[tuple[int, int]]:
        start = 0
        while start < len(batch.originals):
            position = batch.first_position + start
            if position % _TIDY_EVERY == 0:
                self._tidy(position)
            stop = min(len(batch.originals), start + _TIDY_EVERY - position % _TIDY_EVERY)
            yield start, stop
            start = stop

    def _tidy(self, position: int) -> None:
        working = self._working[0]
        groups = working["stories"]["groups"]
        idle = (groups["touched"] != UNDATED) & (
            groups["touched"] < working["stream"]["clock"] - stories.IDLE
        )
        went = tidy(working["stories"], idle, position, _TIDY_EVERY)
        working["recent"] = went[working["recent"]]
        working["waiting"] = went[working["waiting"]]
        # A topic only sleeps: it stays until its slot is needed, and wakes when its subject returns.
        groups["topic"] = tidy(working["topics"], np.zeros(SLOTS, np.bool_), position, _TIDY_EVERY)[
            groups["topic"]
        ]
        if position % _FORGET_EVERY == 0:
            forget_half(working["statistics"])


@kernel
def _place(
    workings: Records, desks: Records, pieces: Floats, batch: Batch, start: int, stop: int, placed: Records
) -> int:
    """Returns the index of the first article that is still to be placed."""
    working, desk = workings[0], desks[0]
    desk.change_count = desk.evidence_count = 0
    while start < stop and max(desk.change_count, desk.evidence_count) < DESK_LIMIT:
        slot = _original_story(working, batch, start)
        if not slot and _take(working, desk, pieces, batch, start):
            slot, runner_up = stories.choose(working, desk, placed[start])
            if not slot:
                slot = stories.begin(working)
                containers.hold(working, slot)
            stories.add(working, desk, slot)
            topics.follow(working, desk, slot)
            if runner_up:
                stories.merge_if_one(working, desk, slot, runner_up)
            topics.review(working, desk, current(working.stories, slot))
            topic = topics.topic_of(working, current(working.stories, slot))
            if topic and containers.overflows(working, topic):
                topic = containers.reorganise(working, desk, topic)
                if topic:
                    topics.merge_if_one(working, desk, topic)
            if containers.overflows(working, 0):
                containers.look_again(working, desk)
        slot = working.recent[working.stream.position % MEMORY] = current(working.stories, slot)
        placed[start].story = working.stories.groups[slot].id
        placed[start].topic = working.topics.groups[topics.topic_of(working, slot)].id
        start += 1
    return start


@kernel
def _recall(
    workings: Records,
    desks: Records,
    pieces: Floats,
    batch: Batch,
    start: int,
    stop: int,
    story_ids: Ints,
    topic_ids: Ints,
) -> None:
    working, desk = workings[0], desks[0]
    for article in range(start, stop):
        slot, desk.change_count = _original_story(working, batch, article), 0
        if not slot and story_ids[article] and _take(working, desk, pieces, batch, article):
            slot = find(working.stories, story_ids[article])
            if not slot:
                working.stories.next_id = story_ids[article]
                slot = stories.begin(working)
            stories.add(working, desk, slot)
            topics.follow(working, desk, slot)
            if topic_ids[article] and not topics.topic_of(working, slot):
                topic = find(working.topics, topic_ids[article])
                if not topic:
                    working.topics.next_id = topic_ids[article]
                    topic = claim(working.topics)
                    # It may hold stories that are not recalled, so it must never count as empty.
                    working.topics.groups[topic].stories = 1
                topics.move(working, desk, slot, topic)
        working.recent[working.stream.position % MEMORY] = slot


@step
def _original_story(working: Working, batch: Batch, article: int) -> int:
    """Moves the stream on to an article, and returns the slot of the story that it reprints from, or 0."""
    position, times, original = batch.first_position + article, batch.times, batch.originals[article]
    advance(
        working.stream, position, times.clock[article], times.own[article], batch.features.sources[article]
    )
    return current(working.stories, working.recent[original % MEMORY]) if original else 0


@step
def _take(working: Working, desk: Desk, pieces: Floats, batch: Batch, article: int) -> bool:
    """Puts an article on the desk, unless it has no words."""
    words = count_terms(batch.features, article, desk.tally)
    if words:
        describe(
            batch.features.words,
            pieces,
            working.stream,
            working.statistics,
            desk.tally,
            desk.event,
            desk.subject,
        )
        desk.event.words = desk.subject.words = words
        desk.event.routine = desk.subject.routine = batch.routine[article]
    return words > 0
