"""The records that the adaptive organiser's kernels work on."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from newshive.compiled import Floats, Int, Ints, Records, step
from newshive.features.lexicon import Vector
from newshive.organise.adaptive.decide import Evidence, Model
from newshive.organise.adaptive.shelf import CANDIDATES, SLOTS, Search, Shelf
from newshive.organise.adaptive.signature import Likeness, Probe, Signature
from newshive.organise.adaptive.stream import Stream
from newshive.organise.adaptive.tally import Tally
from newshive.organise.adaptive.weigh import Statistics
from newshive.organise.reprints import MEMORY

CONTAINER_SIZE = 1024
DESK_LIMIT = 1 << 12
"""The kernel hands back after this many changes or decisions. One article adds under 4 * SLOTS."""


class Working:
    """What lasts from one article to the next."""

    stream: Stream
    statistics: Statistics
    stories: Shelf
    """With each story's signature as an event."""
    subjects: Annotated[Records, (Signature, SLOTS)]
    """Each story's signature as a subject, in the same slot. A topic's signature is the sum of these."""
    topics: Shelf
    recent: Annotated[Ints, f"{MEMORY}i8"]
    """The story slot of each recent log position, for its reprints to follow."""
    waiting: Annotated[Ints, f"{CONTAINER_SIZE}i8"]
    """The global container: the slots of new stories, which are to have a second look."""
    waiting_count: Int


class Desk:
    """Constants, scratch space and output."""

    join: Model
    merge: Model
    event: Signature
    subject: Signature
    """These two describe the article that is being placed."""
    tally: Tally
    probe: Probe
    stories: Search
    topics: Search
    likeness: Likeness
    # For reorganising a topic.
    halves: Annotated[Records, (Signature, 2)]
    centre: Vector
    members: Annotated[Ints, f"{SLOTS}i8"]
    fits: Annotated[Floats, f"{SLOTS}f4"]
    sides: Annotated[NDArray[np.uint8], f"{SLOTS}u1"]
    # What the last call to the kernel saw and did.
    evidence_count: Int
    evidence: Annotated[Records, (Evidence, DESK_LIMIT + CANDIDATES + 1)]
    change_count: Int
    changes: Annotated[Ints, f"({DESK_LIMIT + 4 * SLOTS},4)i8"]


@step
def note_change(working: Working, desk: Desk, kind: int, subject: int, other: int) -> None:
    row = desk.change_count
    desk.changes[row, 0], desk.changes[row, 1] = working.stream.position, kind
    desk.changes[row, 2], desk.changes[row, 3] = subject, other
    desk.change_count += 1
