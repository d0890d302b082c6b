"""The two levels of clusters, and their global and local reorganisation (sections 3.3 and 3.4)."""

import numpy as np

from newshive import changes
from newshive.compiled import Ints
from newshive.methods import Containers
from newshive.organise.containers.bags import Space, space_of
from newshive.organise.containers.fuzzy import cluster, most_clusters
from newshive.organise.containers.level import Level
from newshive.organise.containers.memory import Memory
from newshive.organise.containers.succession import succeed
from newshive.organise.protocol import State

_GLOBAL_TERMS = 1 << 14
_LOCAL_TERMS = 1 << 13
_STORY, _TOPIC = range(2)

Change = tuple[int, int, int]
"""A row of `newshive.changes` without its position."""


class Hierarchy:
    def __init__(self, settings: Containers, memory: Memory) -> None:
        self._settings, self._memory = settings, memory
        self.topics = Level(_GLOBAL_TERMS, most_clusters(settings.topics))
        self.branches = [
            Level(_LOCAL_TERMS, most_clusters(settings.stories)) for _ in range(self.topics.most_groups)
        ]
        """The stories of each topic, in the order of `topics.ids`."""
        self.next_ids = np.ones(2, np.int64)
        """Of stories, and of topics."""
        self.state: State = {"next_ids": self.next_ids}
        for number, level in enumerate([self.topics, *self.branches]):
            self.state |= {f"level{number}_{name}": array for name, array in level.state.items()}

    def reorganise_globally(self) -> list[Change]:
        """Clusters the global container and the window into topics, and each of those into stories."""
        memory, settings = self._memory, self._settings
        made = self._settle_stranded()
        slots = memory.in_order(memory.in_window() | memory.container(0))
        old_stories: dict[int, int] = {}
        for branch in self.branches[: len(self.topics.ids)]:
            old_stories |= branch.size_by_id()

        space = space_of(memory.bags(slots), _GLOBAL_TERMS)
        clusters = cluster(space.vectors, settings.topics, settings.fuzzifier)
        topics = succeed(memory.topics[slots], clusters, self.topics.size_by_id(), self.next_ids[_TOPIC])
        self.next_ids[_TOPIC] += len(topics.born)
        self.topics.learn(space, clusters, topics.ids, topics.sizes)

        made += self._find_stories({at: slots[clusters == at] for at in range(len(topics.ids))}, old_stories)
        made += [(changes.TOPIC_SPLIT, new, old) for new, old in topics.parents.items()]
        return made + [(changes.TOPIC_MERGED, old, heir) for old, heir in topics.heirs.items()]

    def reorganise_locally(self, branch: int) -> list[Change]:
        """Clusters one topic's container and its part of the window into stories. The first level stays."""
        memory = self._memory
        chosen = (memory.topics == self.topics.ids[branch]) & (memory.in_window() | memory.waiting())
        return self._find_stories({branch: memory.in_order(chosen)}, self.branches[branch].size_by_id())

    def _settle_stranded(self) -> list[Change]:
        """Gives those that wait in a topic, but have left the window, that topic's nearest story.

        They take no part in a global reorganisation, which ends their container.
        """
        memory, made = self._memory, []
        for topic, branch in zip(self.topics.ids.tolist(), self.branches, strict=False):
            for slot in memory.in_order(memory.container(topic) & ~memory.in_window()).tolist():
                story = int(memory.nearest[slot])
                memory.assign(slot, story, topic)
                branch.sizes[branch.ids == story] += 1
                made.append((changes.ARTICLE_MOVED, int(memory.positions[slot]), story))
        return made

    def _find_stories(self, members: dict[int, Ints], old_sizes: dict[int, int]) -> list[Change]:
        """`members` has the slots to cluster for each branch. Stories are numbered through all of them."""
        memory, settings = self._memory, self._settings
        found: list[tuple[Level, Space, Ints, slice]] = []
        owners: list[int] = []
        for branch, slots in members.items():
            space = space_of(memory.bags(slots), _LOCAL_TERMS)
            own = cluster(space.vectors, settings.stories, settings.fuzzifier)
            found.append((self.branches[branch], space, own, slice(len(owners), len(owners) + own.max() + 1)))
            owners += [int(self.topics.ids[branch])] * (own.max() + 1)
        slots = np.concatenate(list(members.values()))
        clusters = np.concatenate([own + span.start for _, _, own, span in found])
        before, topics = memory.stories[slots], np.array(owners)[clusters]

        # A story's forgotten articles stay in its topic, so its id cannot leave that topic.
        stories = succeed(before, clusters, old_sizes, self.next_ids[_STORY], memory.topics[slots] == topics)
        self.next_ids[_STORY] += len(stories.born)
        for level, space, own, span in found:
            level.learn(space, own, stories.ids[span], stories.sizes[span])
        after = stories.ids[clusters]
        memory.assign(slots, after, topics)

        moves = zip(memory.positions[slots].tolist(), before.tolist(), after.tolist(), strict=True)
        return [
            *((changes.STORY_FILED, int(stories.ids[new]), owners[new]) for new in stories.born),
            *((changes.STORY_SPLIT, new, old) for new, old in stories.parents.items()),
            *(
                (changes.ARTICLE_MOVED, at, new)
                for at, old, new in moves
                if stories.heirs.get(old, old) != new
            ),
            *((changes.STORY_MERGED, old, heir) for old, heir in stories.heirs.items()),
        ]
