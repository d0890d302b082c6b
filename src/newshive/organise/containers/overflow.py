"""Turns an overflowing container into a burst."""

from collections import Counter

import numpy as np

from newshive.compiled import Flags, Float, Int, Ints, records
from newshive.moments import UNDATED
from newshive.organise.containers.memory import Memory
from newshive.organise.protocol import State
from newshive.raised import Raised


class _Due:
    local: Int
    story: Int
    topic: Int
    expected: Float
    observed: Int


class Overflow:
    """Dates never decide a reorganisation, so a late or badly dated article can set one off.

    Such an article may raise no burst, so the burst is held here for the next article that is on time.
    """

    def __init__(self, memory: Memory, most_cited: int) -> None:
        self._memory = memory
        self._due, self._cited = records(_Due), np.zeros((2, most_cited), np.int64)
        self._novelty = np.zeros((2, 2), np.int64)
        """For the global and the local level, how many articles were novel and how many came."""
        self.state: State = {"due": self._due, "cited": self._cited, "novelty": self._novelty}

    def count(self, local: bool, novel: bool) -> None:
        self._novelty[int(local)] += novel, 1

    def record(self, local: bool, container: Ints, others: Ints, arrivals: int) -> None:
        """After the reorganisation. `arrivals` came while the container filled; `others` are the window."""
        memory = self._memory
        timely = memory.dates[container] != UNDATED
        cited = container[timely & self._supported(container, others)]
        if 2 * timely.sum() < len(container) or not len(cited):
            return
        groups = Counter(zip(memory.stories[cited].tolist(), memory.topics[cited].tolist(), strict=True))
        novel, came = self._novelty[int(local)]
        self._due[0] = local, *groups.most_common(1)[0][0], arrivals * novel / came, len(cited)
        self._cited[:, : len(cited)] = memory.positions[cited], memory.dates[cited]

    def take(self, position: int, clock: int) -> list[Raised]:
        """The burst that is due, if any, for an article that is on time."""
        local, story, topic, expected, observed = self._due.item(0)
        if not observed:
            return []
        self._due["observed"] = 0
        positions, dates = self._cited[:, :observed]
        cited = positions[dates <= clock].tolist()
        return (
            [Raised(position, bool(local), clock, story, topic, round(expected, 3), cited)] if cited else []
        )

    def _supported(self, container: Ints, others: Ints) -> Flags:
        """An article that shares no term with any other is noise, and no evidence of a burst (section 2)."""
        bags = self._memory.bags(np.concatenate([container, others]))
        _, places, holders = np.unique(
            np.concatenate([bag.terms for bag in bags]), return_inverse=True, return_counts=True
        )
        starts = np.cumsum([0, *(len(bag.terms) for bag in bags[:-1])])
        supported: Flags = np.maximum.reduceat(holders[places], starts)[: len(container)] > 1
        return supported
