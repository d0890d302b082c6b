"""The hive's part in the ordered stages. It groups a whole graph, so it places no article on arrival."""

import numpy as np

from newshive.compiled import Ints, records
from newshive.organise.protocol import Batch, Placement, Placements, State


class Unplaced:
    raises_bursts = True
    """The paper has none, and the detector would find none among articles that have no story yet."""

    def __init__(self) -> None:
        self.state: State = {}

    def place(self, batch: Batch) -> Placements:
        return Placements(records(Placement, len(batch.originals)), np.zeros((0, 4), np.int64))

    def recall(self, batch: Batch, stories: Ints, topics: Ints) -> None:
        pass

    def resume(self, next_story: int, next_topic: int) -> None:
        pass
