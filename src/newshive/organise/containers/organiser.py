"""Leads each article to a story or a container, and reorganises when a container overflows (section 3.4)."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from newshive.compiled import Floats, Ints, records
from newshive.methods import Containers
from newshive.moments import UNDATED
from newshive.organise.containers.bags import Bag, bag_of
from newshive.organise.containers.fuzzy import TINY, most_clusters
from newshive.organise.containers.hierarchy import Change, Hierarchy
from newshive.organise.containers.memory import Memory
from newshive.organise.containers.overflow import Overflow
from newshive.organise.containers.recall import Recollection
from newshive.organise.protocol import Batch, Placement, Placements
from newshive.raised import Raised

_LEAST_SIGMA = 5
"""For a σ given as a share: a burst needs several articles, however small its topic."""
_GROWTH = 1.25


class _Fit(NamedTuple):
    branch: int
    """Of the most similar topic."""
    topic: int
    """That topic's id, or 0 if the article is novel to it (definition 2)."""
    cosines: Floats
    """To that topic's stories."""


class ContainersOrganiser:
    raises_bursts = True

    def __init__(self, settings: Containers) -> None:
        self._settings = settings
        most_global, most_local = (
            _limit(sigma, settings.window) for sigma in (settings.global_sigma, settings.local_sigma)
        )
        self._most_waiting = most_global + most_clusters(settings.topics) * most_local
        self._first_builds = set(_first_builds(settings.window))
        self.memory = Memory(settings.window, self._most_waiting)
        self.hierarchy = Hierarchy(settings, self.memory)
        self._overflow = Overflow(self.memory, len(self.memory.positions))
        self._recollection = Recollection(self.memory, self.hierarchy, self._most_waiting)
        self.state = self.memory.state | self.hierarchy.state | self._overflow.state
        self.reorganisations = {"global": 0, "local": 0}
        """How many overflows this object has handled. It decides nothing, and is not saved."""

    def place(self, batch: Batch) -> Placements:
        placed = records(Placement, len(batch.originals))
        changes: list[tuple[int, int, int, int]] = []
        bursts: list[Raised] = []
        for article, position, date, bag in _articles(batch):
            if bag:
                slot = self.memory.add(position, date, bag)
                placed[article] = self._absorb(slot, bag)
                changes += [(position, *change) for change in self._maintain(int(self.memory.topics[slot]))]
                if date != UNDATED:
                    bursts += self._overflow.take(position, int(batch.times.clock[article]))
            else:
                original = batch.originals[article]
                story, topic = self.memory.groups_at(original) if original else (0, 0)
                self.memory.note(position, story, topic)
                placed[article] = story, topic, 0, 0, 0
        return Placements(placed, np.array(changes, np.int64).reshape(-1, 4), bursts)

    def recall(self, batch: Batch, stories: Ints, topics: Ints) -> None:
        for article, position, date, bag in _articles(batch):
            story, topic = int(stories[article]), int(topics[article])
            if bag:
                self._recollection.add(position, date, bag, story, topic)
            else:
                self.memory.note(position, story, topic)

    def resume(self, next_story: int, next_topic: int) -> None:
        self.hierarchy.next_ids[:] = next_story, next_topic
        self._recollection.finish(self._contain_again)

    def _fit(self, bag: Bag) -> _Fit:
        topics = self.hierarchy.topics
        cosines = topics.cosines(bag)
        branch = int(cosines.argmax())
        topic = int(topics.ids[branch]) if cosines[branch] >= self._settings.global_delta else 0
        return _Fit(branch, topic, self.hierarchy.branches[branch].cosines(bag))

    def _absorb(self, slot: int, bag: Bag) -> tuple[int, int, float, int, float]:
        """Returns the fields of a `Placement`."""
        if not len(self.hierarchy.topics.ids):
            return 0, 0, 0, 0, 0
        fit = self._fit(bag)
        stories = self.hierarchy.branches[fit.branch]
        best, *others = np.argsort(-fit.cosines, kind="stable")
        story, score = int(stories.ids[best]), float(fit.cosines[best])
        joins = bool(fit.topic) and score >= self._settings.local_delta
        self._enter(slot, fit)
        self.hierarchy.topics.arrivals += 1
        self._overflow.count(local=False, novel=not fit.topic)
        if fit.topic:
            stories.arrivals += 1
            self._overflow.count(local=True, novel=not joins)
        if not joins:
            return 0, 0, 0, story, score
        stories.sizes[best] += 1
        self.memory.assign(slot, story, fit.topic)
        runner_up = (int(stories.ids[others[0]]), float(fit.cosines[others[0]])) if others else (0, 0.0)
        # A score of 0 would say that it began the story.
        return story, fit.topic, max(score, TINY), *runner_up

    def _enter(self, slot: int, fit: _Fit) -> None:
        """Puts an article into its topic's container, if it has a topic."""
        self.memory.nearest[slot] = self.hierarchy.branches[fit.branch].ids[fit.cosines.argmax()]
        self.memory.topics[slot] = fit.topic
        self.hierarchy.topics.sizes[fit.branch] += bool(fit.topic)

    def _contain_again(self, slot: int) -> None:
        self._enter(slot, self._fit(*self.memory.bags(np.array([slot]))))

    def _maintain(self, topic: int) -> list[Change]:
        """Reorganises if it is due, once an article has come to this topic, or to none."""
        memory, hierarchy, settings = self.memory, self.hierarchy, self._settings
        if memory.seen in self._first_builds or not len(hierarchy.topics.ids):
            return hierarchy.reorganise_globally()
        if memory.seen < settings.window:
            return []
        # After a recall, one container can be far over its σ while the others fill what room is left.
        if np.count_nonzero(memory.waiting()) > self._most_waiting:
            topic = 0
        elif not self._overflows(topic):
            return []
        container = memory.in_order(memory.container(topic))
        others = memory.in_order(memory.in_window() & ~memory.container(topic))
        if topic:
            branch = hierarchy.topics.ids.tolist().index(topic)
            arrivals, made = int(hierarchy.branches[branch].arrivals[0]), hierarchy.reorganise_locally(branch)
        else:
            arrivals, made = int(hierarchy.topics.arrivals[0]), hierarchy.reorganise_globally()
        self._overflow.record(bool(topic), container, others, arrivals)
        self.reorganisations["local" if topic else "global"] += 1
        return made

    def _overflows(self, topic: int) -> bool:
        """Definition 3."""
        memory, settings = self.memory, self._settings
        if topic:
            limit = _limit(settings.local_sigma, int((memory.in_window() & (memory.topics == topic)).sum()))
        else:
            limit = _limit(settings.global_sigma, settings.window)
        return int(np.count_nonzero(memory.container(topic))) >= limit


def _limit(sigma: float, articles: int) -> int:
    return int(sigma) if sigma >= 1 else max(_LEAST_SIGMA, math.ceil(sigma * articles))


def _first_builds(window: int) -> Iterator[int]:
    """The first W articles are the paper's D₀. A stream may end sooner, so there are builds on the way."""
    count = 1
    while count < window:
        yield count
        count = math.ceil(count * _GROWTH)
    yield window


def _articles(batch: Batch) -> Iterator[tuple[int, int, int, Bag | None]]:
    """The index, position, date if on time, and bag of each. A reprint is no new coverage, so has no bag."""
    dates = np.where(batch.times.current, batch.times.own, UNDATED).tolist()
    for article, (date, original) in enumerate(zip(dates, batch.originals.tolist(), strict=True)):
        yield (
            article,
            batch.first_position + article,
            date,
            None if original else bag_of(batch.features, article),
        )
