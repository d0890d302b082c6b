"""The ordered stages as one unit: what they decide, and all that they remember."""

from collections.abc import Sequence

import numpy as np

from newshive.bursts import Detector
from newshive.compiled import Ints, records
from newshive.features import Features
from newshive.methods import Method
from newshive.moments import LATE, UNDATED
from newshive.organise import new_organiser
from newshive.organise.protocol import Batch, Placement, Placements
from newshive.organise.screen import Screen
from newshive.raised import Findings
from newshive.rows import Timing
from newshive.store.log import Decisions


class Engine:
    def __init__(self, method: Method, bursts_per_day: float) -> None:
        self._screen, self._organiser = Screen(), new_organiser(method)
        self.detector = Detector(bursts_per_day)
        stages = {
            "screen": self._screen.state,
            "organiser": self._organiser.state,
            "detector": self.detector.state,
        }
        self.state = {
            f"{stage}.{name}": array for stage, state in stages.items() for name, array in state.items()
        }

    def decide(self, first_position: int, features: Features, dates: Sequence[Timing]) -> Decisions:
        """Each of the three steps has a memory of its own, so each may work on another batch meanwhile."""
        batch = self.admit(first_position, features, dates)
        return self.conclude(batch, self.place(batch))

    def admit(self, first_position: int, features: Features, dates: Sequence[Timing]) -> Batch:
        return self._screen.admit(first_position, features, dates)

    def place(self, batch: Batch) -> Placements:
        return self._organiser.place(batch)

    def conclude(self, batch: Batch, placed: Placements) -> Decisions:
        """Finds the bursts."""
        articles, times, features = placed.articles, batch.times, batch.features
        worded = np.diff(features.bounds[::2]) > 0
        own_bursts = self._organiser.raises_bursts
        return Decisions(
            times.own.tolist(),
            batch.originals.tolist(),
            ((batch.originals == 0) & ~batch.routine & worded).astype(np.int64).tolist(),
            articles["story"].tolist(),
            articles["score"].tolist(),
            articles["runner_up"].tolist(),
            articles["runner_up_score"].tolist(),
            times.clock.tolist(),
            placed.changes.tolist(),
            Findings(placed.bursts, (), batch.first_position)
            if own_bursts
            else self.detector.detect(batch, placed),
            int(np.count_nonzero((times.own != UNDATED) & (times.own < times.clock - LATE))),
        )

    def recall(
        self,
        first_position: int,
        features: Features,
        dates: Sequence[Timing],
        stories: Ints,
        topics: Ints,
    ) -> None:
        batch = self._screen.admit(first_position, features, dates)
        self._organiser.recall(batch, stories, topics)
        placed = records(Placement, len(stories))
        placed["story"], placed["topic"] = stories, topics
        self.detector.detect(batch, Placements(placed, np.zeros((0, 4), np.int64)))

    def resume(self, next_story: int, next_topic: int) -> None:
        self._organiser.resume(next_story, next_topic)
