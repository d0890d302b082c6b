"""What every organiser takes and returns."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from newshive.compiled import Flags, Float, Int, Ints, Records
from newshive.features import Features
from newshive.organise.clock import Times
from newshive.raised import Raised

State = dict[str, NDArray[Any]]
"""A stage's whole memory, by name. Writing saved arrays back into these restores it."""


class Batch(NamedTuple):
    """Articles that follow one another in the log, with all that is known of them before they are grouped."""

    first_position: int
    features: Features
    times: Times
    originals: Ints
    """The position of the article that each one reprints, or 0."""
    routine: Flags


class Placement:
    """Where one article went. 0 stands for none.

    An article with no words has no story. One in a container has only a runner-up.
    """

    story: Int
    topic: Int
    """That story's topic at that moment."""
    score: Float
    """From 0 to 1, how well it fitted the story that it joined. 0 if it began one or is a reprint."""
    runner_up: Int
    """The best story that it did not join."""
    runner_up_score: Float


class Placements(NamedTuple):
    articles: Records
    """A `Placement` for each article."""
    changes: Ints
    """Rows as `newshive.changes` describes them, in order."""
    bursts: Sequence[Raised] = ()


class Organiser(Protocol):
    state: State
    raises_bursts: bool
    """Whether the method has bursts of its own, which then take the place of the detector's."""

    def place(self, batch: Batch) -> Placements:
        """Group the next articles. The result must not depend on where batches begin and end."""

    def recall(self, batch: Batch, stories: Ints, topics: Ints) -> None:
        """Take in articles whose groups were decided earlier, to rebuild a working set with no snapshot."""

    def resume(self, next_story: int, next_topic: int) -> None:
        """End the recall. New groups take their ids from these numbers on."""
