"""The records that the adaptive organiser's kernels work on."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from newshive.compiled import Float, Int, Ints, Records, step
from newshive.organise.adaptive.decide import Evidence, Model
from newshive.organise.adaptive.shelf import SLOTS, Search, Shelf
from newshive.organise.adaptive.signature import Likeness, Probe, Signature, Vector
from newshive.organise.adaptive.stream import Stream
from newshive.organise.adaptive.weigh import Statistics, Tally
from newshive.organise.reprints import MEMORY

CONTAINER_SIZE = 1024
DESK_LIMIT = 1 << 12
"""The kernel hands back once it has noted this many changes or decisions. One article adds under 2 * SLOTS."""

P = dict(slow=168, fast=6, r0=10, floor=0.3, nfloor=2, hfloor=20, cap=6, name=0.9, rare=1, shrink=40, join=0, smerge=0, file=0.26, meaning=0.2, tight=0.01, grow=0.02, found=0.3, alone=3, merge=0.45, mgrow=0.0, late=0.0, prior=0.03, words=0.0, least=0.08, split=0.32, novel=0.12, routine=0.1, tf=0.5, core=0.4, mcore=0.5, mmeaning=0.2, horizon=1000, evict=0.03, over=0.2, sigma=16, mprior=0.035, full=10, han=1, focus0=0.2, fmin=0.02, fmax=0.25, fpow=0.7, dominant=1)
Knobs = type("Knobs", (), {"__annotations__": dict.fromkeys(P, Float)})


class Working:
    """What lasts from one article to the next."""

    stream: Stream
    statistics: Statistics
    stories: Shelf
    """With each story's signature as an event."""
    subjects: Annotated[Records, (Signature, SLOTS)]
    """Each story's signature as a subject, in the same slot. A topic's signature is the sum of these."""
    topics: Shelf
    recent: Annotated[NDArray[np.uint16], f"{MEMORY}u2"]
    """The story slot of each recent log position, for its reprints to follow."""
    waiting: Annotated[NDArray[np.uint16], f"{CONTAINER_SIZE}u2"]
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
    halves: Annotated[Records, (Signature, 2)]
    centre: Vector
    members: Annotated[NDArray[np.uint16], f"{SLOTS}u2"]
    sides: Annotated[NDArray[np.uint8], f"{SLOTS}u1"]
    evidence_count: Int
    evidence: Annotated[Records, (Evidence, DESK_LIMIT + 2 * SLOTS)]
    change_count: Int
    changes: Annotated[Ints, f"({DESK_LIMIT + 2 * SLOTS},4)i8"]
    K: Knobs


@step
def note_change(working: Working, desk: Desk, kind: int, subject: int, other: int) -> None:
    row = desk.change_count
    desk.changes[row, 0], desk.changes[row, 1] = working.stream.position, kind
    desk.changes[row, 2], desk.changes[row, 3] = subject, other
    desk.change_count += 1
