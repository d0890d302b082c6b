"""The ordered steps that come before any organiser: the clock, reprints and routine."""

from collections.abc import Sequence

from newshive.features import Features
from newshive.organise.clock import Clock
from newshive.organise.protocol import Batch
from newshive.organise.reprints import Reprints
from newshive.organise.routine import Routine
from newshive.rows import Timing


class Screen:
    def __init__(self) -> None:
        self._clock, self._reprints, self._routine = Clock(), Reprints(), Routine()
        self.state = self._clock.state | self._reprints.state | self._routine.state

    def admit(self, first_position: int, features: Features, dates: Sequence[Timing]) -> Batch:
        times = self._clock.follow(dates)
        originals = self._reprints.originals(features, times.own, first_position)
        return Batch(first_position, features, times, originals, self._routine.flags(features, times.own))
