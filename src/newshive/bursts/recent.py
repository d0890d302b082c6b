"""The last few days of independent reports, under the stories and topics that hold them now."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from newshive.changes import STORY_FILED, STORY_MERGED, TOPIC_MERGED
from newshive.compiled import Int, Ints, step

_KEPT = 1 << 15
_ROOM = 2 * _KEPT


class Recent:
    """A column for each field, oldest first, so that counting over a span is one vectorised loop."""

    length: Int
    positions: Annotated[Ints, f"{_ROOM}i8"]
    clocks: Annotated[Ints, f"{_ROOM}i8"]
    dates: Annotated[Ints, f"{_ROOM}i8"]
    stories: Annotated[NDArray[np.int32], f"{_ROOM}i4"]
    topics: Annotated[NDArray[np.int32], f"{_ROOM}i4"]
    backlog: Annotated[NDArray[np.int32], f"{_ROOM}i4"]
    """1 for one that came late or as a backfill. It shows what is usual, and is never part of a burst."""
    cited: Annotated[NDArray[np.uint8], f"{_ROOM}u1"]
    """Whether a burst has accounted for it."""


@step
def append(
    recent: Recent, position: int, clock: int, date: int, story: int, topic: int, backlog: bool
) -> None:
    if recent.length == _ROOM:
        for at in range(_KEPT):
            old = at + _KEPT
            recent.positions[at], recent.clocks[at] = recent.positions[old], recent.clocks[old]
            recent.dates[at], recent.cited[at] = recent.dates[old], recent.cited[old]
            recent.stories[at], recent.topics[at] = recent.stories[old], recent.topics[old]
            recent.backlog[at] = recent.backlog[old]
        recent.length = _KEPT
    at = recent.length
    recent.positions[at], recent.clocks[at], recent.dates[at] = position, clock, date
    recent.stories[at], recent.topics[at], recent.cited[at] = story, topic, False
    recent.backlog[at] = backlog
    recent.length += 1


@step
def since(recent: Recent, clock: int) -> int:
    """The first report seen at or after that reading of the clock."""
    low, high = max(0, recent.length - _KEPT), recent.length
    while low < high:
        middle = (low + high) // 2
        if recent.clocks[middle] < clock:
            low = middle + 1
        else:
            high = middle
    return int(low)


@step
def count(groups: NDArray[np.int32], group: int, start: int, stop: int) -> int:
    found, wanted = np.int32(0), np.int32(group)
    # Unsigned indices spare Numba the check for negative ones, which would stop it vectorising.
    for at in range(np.uint64(start), np.uint64(stop)):
        found = np.int32(found + (groups[at] == wanted))
    return int(found)


@step
def follow(recent: Recent, start: int, kind: int, subject: int, other: int) -> None:
    """Applies a change to the reports from `start` on."""
    if kind == STORY_MERGED or kind == STORY_FILED or kind == TOPIC_MERGED:  # noqa: SIM109
        chosen = recent.topics if kind == TOPIC_MERGED else recent.stories
        changed = recent.stories if kind == STORY_MERGED else recent.topics
        wanted = np.int32(subject)
        for block in range(start, recent.length, 256):
            stop = min(block + 256, recent.length)
            if count(chosen, subject, block, stop):
                for at in range(block, stop):
                    if chosen[at] == wanted:
                        changed[at] = other
