"""The last few days of independent reports, under the stories and topics that hold them now."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from newshive.changes import STORY_FILED, STORY_MERGED, TOPIC_MERGED
from newshive.compiled import Float, Floats, Int, Ints, Records, step

KEPT = 1 << 15
TERMS = 16


class Report:
    position: Int
    date: Int
    timely: Int
    """How many reports before it were no backlog."""
    backlog: Int
    """1 for one that came late or as a backfill. It shows what is usual, and is never part of a burst."""
    burst: Int
    """The position of the article that raised the burst that accounts for it, or 0."""
    source: Int
    lot: Int
    """A hash of its terms. Samples are drawn by it, so that one report more or less moves no other."""
    promise: Float
    """How little its headline looks like the stream's everyday fare. About 0 on average, as is the next."""
    oddness: Float
    """How far it is from the stream's usual language, as tables and translated releases are."""
    length: Int
    terms: Annotated[NDArray[np.int32], f"{TERMS}i4"]
    """Its headline's words, as places in the vocabulary, and then -1."""
    strengths: Annotated[Floats, f"{TERMS}f4"]


class Recent:
    """Reports are numbered from 1 as they come, and a number leads to its report for the next `KEPT`."""

    latest: Int
    timely: Int
    reports: Annotated[Records, (Report, KEPT)]
    # These are columns, so that searching and counting over a span stay in the processor's cache.
    clocks: Annotated[Ints, f"{KEPT}i8"]
    stories: Annotated[NDArray[np.int32], f"{KEPT}i4"]
    topics: Annotated[NDArray[np.int32], f"{KEPT}i4"]


@step
def holds(report: Report, term: int) -> bool:
    # With a fixed length and no branch, all are compared at once.
    found, wanted = np.int32(0), np.int32(term)
    for at in range(TERMS):
        found = np.int32(found + (report.terms[at] == wanted))
    return bool(found)


@step
def empty(report: Report) -> None:
    report.length = 0
    for at in range(TERMS):
        report.terms[at] = -1


@step
def append(report: Report, term: int, strength: float) -> None:
    report.terms[report.length], report.strengths[report.length] = term, strength
    report.length += 1


@step
def covered(report: Report, by: Report) -> float:
    """The share of the first one's words, by their strength, that the second has too."""
    shared, whole = 0.0, 1e-9
    for at in range(report.length):
        whole += report.strengths[at]
        shared += report.strengths[at] * holds(by, report.terms[at])
    return shared / whole


@step
def since(recent: Recent, clock: int) -> int:
    """The number of the first report seen at or after that reading of the clock."""
    low, high = max(1, recent.latest + 1 - KEPT), recent.latest + 1
    while low < high:
        middle = (low + high) // 2
        if recent.clocks[middle % KEPT] < clock:
            low = middle + 1
        else:
            high = middle
    return int(low)


@step
def count(groups: NDArray[np.int32], group: int, start: int, stop: int) -> int:
    """How many of the reports with these numbers are in the group."""
    found, wanted = np.int32(0), np.int32(group)
    while start < stop:
        first = start % KEPT
        length = min(stop - start, KEPT - first)
        # Unsigned indices spare Numba the check for negative ones, which would stop it vectorising.
        for at in range(np.uint64(first), np.uint64(first + length)):
            found = np.int32(found + (groups[at] == wanted))
        start += length
    return int(found)


@step
def follow(recent: Recent, start: int, kind: int, subject: int, other: int) -> None:
    """Applies a change to the reports from `start` on."""
    if kind == STORY_MERGED or kind == STORY_FILED or kind == TOPIC_MERGED:  # noqa: SIM109
        chosen = recent.topics if kind == TOPIC_MERGED else recent.stories
        changed = recent.stories if kind == STORY_MERGED else recent.topics
        for block in range(start, recent.latest + 1, 256):
            stop = min(block + 256, recent.latest + 1)
            if count(chosen, subject, block, stop):
                for number in range(block, stop):
                    if chosen[number % KEPT] == subject:
                        changed[number % KEPT] = other
