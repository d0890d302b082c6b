"""Rebuilds the labels and containers from stored memberships, when there is no snapshot to read."""

from collections import Counter, deque
from collections.abc import Callable

import numpy as np

from newshive.compiled import Ints
from newshive.organise.containers.bags import Bag, space_of
from newshive.organise.containers.hierarchy import Hierarchy
from newshive.organise.containers.level import Level
from newshive.organise.containers.memory import Memory


class Recollection:
    def __init__(self, memory: Memory, hierarchy: Hierarchy, most_waiting: int) -> None:
        self._memory, self._hierarchy = memory, hierarchy
        self._story_sizes, self._topic_sizes = Counter[int](), Counter[int]()
        self._waiting, self._most_waiting = deque[int](), most_waiting

    def add(self, position: int, date: int, bag: Bag, story: int, topic: int) -> None:
        slot = self._memory.add(position, date, bag)
        self._memory.assign(slot, story, topic)
        self._story_sizes[story] += 1
        self._topic_sizes[topic] += 1
        if not story:
            self._waiting.append(slot)
        if len(self._waiting) > self._most_waiting:
            self._memory.forget(np.array([self._waiting.popleft()]))

    def finish(self, contain: Callable[[int], None]) -> None:
        """`contain` finds the container for a waiting article, which the store does not record."""
        memory, hierarchy = self._memory, self._hierarchy
        slots = memory.in_order(memory.in_window() & ~memory.waiting())
        if not len(slots):
            memory.forget(memory.in_order(memory.waiting()))
            return
        slots = self._relearn(hierarchy.topics, slots, memory.topics, self._topic_sizes)
        for topic, branch in zip(hierarchy.topics.ids, hierarchy.branches, strict=False):
            self._relearn(branch, slots[memory.topics[slots] == topic], memory.stories, self._story_sizes)
        for slot in self._waiting:
            contain(slot)

    def _relearn(self, level: Level, slots: Ints, groups: Ints, sizes: Counter[int]) -> Ints:
        """Returns the slots that were kept: another version's window may hold more groups than fit."""
        largest = [group for group, _ in Counter(groups[slots].tolist()).most_common(level.most_groups)]
        fits = np.isin(groups[slots], largest)
        self._memory.forget(slots[~fits])
        kept = slots[fits]
        ids, clusters = np.unique(groups[kept], return_inverse=True)
        space = space_of(self._memory.bags(kept), level.most_terms)
        level.learn(space, clusters, ids, np.array([sizes[group] for group in ids.tolist()]))
        return kept
