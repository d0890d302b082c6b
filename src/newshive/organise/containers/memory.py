"""The W latest articles, and those in containers. The rest are forgotten (section 3.4)."""

import numpy as np

from newshive.compiled import Flags, Ints
from newshive.organise.containers.bags import MOST_TERMS, Bag
from newshive.organise.protocol import State
from newshive.organise.reprints import MEMORY


class Memory:
    """An article with no story is in a container: its topic's if it has a topic, or else the global one."""

    def __init__(self, window: int, most_waiting: int) -> None:
        slots = window + most_waiting + 1
        self._window = window
        self._seen, self._latest = np.zeros(1, np.int64), np.zeros(1, np.int64)
        columns = self._columns = np.zeros((7, slots), np.int64)
        self._numbers, self._term_counts = columns[:2]
        self.positions, self.stories, self.topics = columns[2:5]
        self.nearest = columns[5]
        """The story that each article fitted best on arrival."""
        self.dates = columns[6]
        """UNDATED for one that was late or badly dated."""
        self._terms = np.zeros((slots, MOST_TERMS), np.uint32)
        self._frequencies = np.zeros((slots, MOST_TERMS), np.float32)
        self._groups_by_position = np.zeros((MEMORY, 2), np.int64)
        self.state: State = {
            "seen": self._seen,
            "latest": self._latest,
            "columns": columns,
            "terms": self._terms,
            "frequencies": self._frequencies,
            "groups_by_position": self._groups_by_position,
        }

    @property
    def seen(self) -> int:
        """How many articles were ever added."""
        return int(self._seen[0])

    def add(self, position: int, date: int, bag: Bag) -> int:
        """Returns its slot. It starts in the global container."""
        self._seen += 1
        slot, terms = int((self.in_window() | self.waiting()).argmin()), len(bag.terms)
        self._columns[:, slot] = 0
        self._numbers[slot], self._term_counts[slot] = self.seen, terms
        self.positions[slot], self.dates[slot] = position, date
        self._terms[slot, :terms], self._frequencies[slot, :terms] = bag
        self.note(position, 0, 0)
        return slot

    def assign(self, slots: Ints | int, stories: Ints | int, topics: Ints | int) -> None:
        self.stories[slots], self.topics[slots] = stories, topics
        # An article can wait for so long that its entry for reprints has gone to a newer one.
        for slot in np.atleast_1d(slots)[np.atleast_1d(self.positions[slots]) > self._latest - MEMORY]:
            self._groups_by_position[self.positions[slot] % MEMORY] = self.stories[slot], self.topics[slot]

    def forget(self, slots: Ints) -> None:
        self._numbers[slots] = 0

    def note(self, position: int, story: int, topic: int) -> None:
        """Keeps the groups of the newest article for its reprints, which may come after it is forgotten."""
        self._latest[0], self._groups_by_position[position % MEMORY] = position, (story, topic)

    def groups_at(self, position: int) -> Ints:
        """A recent article's story and topic."""
        groups: Ints = self._groups_by_position[position % MEMORY]
        return groups

    def in_window(self) -> Flags:
        found: Flags = self._numbers > max(0, self.seen - self._window)
        return found

    def waiting(self) -> Flags:
        found: Flags = (self.stories == 0) & (self._numbers > 0)
        return found

    def container(self, topic: int) -> Flags:
        """Topic 0 stands for the global one."""
        found: Flags = self.waiting() & (self.topics == topic)
        return found

    def in_order(self, chosen: Flags) -> Ints:
        slots = np.flatnonzero(chosen)
        ordered: Ints = slots[self._numbers[slots].argsort()]
        return ordered

    def bags(self, slots: Ints) -> list[Bag]:
        return [
            Bag(self._terms[slot, :terms], self._frequencies[slot, :terms])
            for slot, terms in zip(slots.tolist(), self._term_counts[slots].tolist(), strict=True)
        ]
