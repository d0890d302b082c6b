"""The arrays that the adaptive organiser's kernels work on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newshive.compiled import Float, Floats, Int, Ints, Records, step
from newshive.organise.adaptive.shelf import Search, Shelf
from newshive.organise.adaptive.weigh import Statistics


class Stream:
    position: Int
    clock: Int
    crowding: Float
    """A running mean of how large the stories are that articles end up in. It tells a dense stream from a thin one."""
    background: Float
    usual_background: Float
    usual_closest: Float
    background_meaning: Float
    changes: Int
    """How many rows of `Desk.changes` are filled."""


class Working(NamedTuple):
    """What lasts from one article to the next."""

    stream: Records
    statistics: Statistics
    stories: Shelf
    topics: Shelf
    recent: NDArray[np.uint16]
    """The story slot of each recent log position, for its reprints to follow."""


class Desk(NamedTuple):
    """Constants and scratch space."""

    models: Records
    pieces: Floats
    article: Records
    tally: Records
    probe: Records
    search: Search
    found: Records
    evidence: Records
    changes: Ints
    K: Floats


@step
def note_change(working: Working, desk: Desk, kind: int, subject: int, other: int) -> None:
    stream = working.stream[0]
    row = stream.changes
    desk.changes[row, 0], desk.changes[row, 1] = stream.position, kind
    desk.changes[row, 2], desk.changes[row, 3] = subject, other
    stream.changes += 1
