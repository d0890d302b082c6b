"""A bounded set of signatures, with an index from terms to the slots that used them lately."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newshive.compiled import Flags, Floats, Ints, Records, records, step
from newshive.organise.adaptive.signature import Probe, Signature, bar_for, compare

CANDIDATES = 8
_KEY_TERMS = 32
_WAYS = 16
_NEXT_ID, _FREE_COUNT = range(2)


class Shelf(NamedTuple):
    """Slot 0 is never used, so that 0 can mean none."""

    groups: Records
    postings: NDArray[np.uint16]
    free: Ints
    counters: Ints


class Search(NamedTuple):
    """Scratch space for `nearest`."""

    tallies: Floats
    seen: Ints


def new_shelf(slots: int, buckets: int) -> Shelf:
    free = np.arange(slots - 1, -1, -1, dtype=np.int64)
    return Shelf(
        records(Signature, slots),
        np.zeros((buckets, _WAYS), np.uint16),
        free,
        np.array([1, slots - 1], np.int64),
    )


def new_search(slots: int) -> Search:
    return Search(np.zeros(slots, np.float32), np.zeros(slots, np.int64))


def successors(shelf: Shelf) -> Ints:
    """For each slot, the one that holds its articles now, or 0."""
    successor = shelf.groups["successor"]
    slots: Ints = np.where(successor, successor, np.arange(len(successor)))
    while not np.array_equal(further := slots[slots], slots):
        slots = further
    return slots * (shelf.groups["id"][slots] != 0)


def tidy(shelf: Shelf, idle: Flags, position: int, room: int) -> Ints:
    """Frees merged and idle slots, and the least promising until there is `room`. Returns where each slot went."""
    groups, moved = shelf.groups, successors(shelf)
    used = groups["id"] != 0
    kept = np.flatnonzero(used & (groups["successor"] == 0) & ~idle)
    if (excess := len(kept) + room - (len(groups) - 1)) > 0:
        staleness = (position - groups["touched_position"][kept]) / np.sqrt(groups["size"][kept])
        kept = kept[np.argsort(-staleness, kind="stable")[excess:]]
    staying = np.zeros(len(groups), np.bool_)
    staying[kept] = True
    groups.view(np.uint8).reshape(len(groups), -1)[used & ~staying] = 0
    free = np.flatnonzero(~staying)[:0:-1]
    shelf.free[: len(free)], shelf.counters[_FREE_COUNT] = free, len(free)
    gone_to: Ints = moved * staying[moved]
    return gone_to


def number_from(shelf: Shelf, next_id: int) -> None:
    shelf.counters[_NEXT_ID] = next_id


@step
def claim(shelf: Shelf) -> int:
    shelf.counters[_FREE_COUNT] -= 1
    slot = shelf.free[shelf.counters[_FREE_COUNT]]
    shelf.groups[slot].id = shelf.counters[_NEXT_ID]
    shelf.counters[_NEXT_ID] += 1
    return int(slot)


@step
def current(shelf: Shelf, slot: int) -> int:
    while shelf.groups[slot].successor:
        slot = shelf.groups[slot].successor
    return slot


@step
def post(shelf: Shelf, signature: Signature, slot: int) -> None:
    """Puts `slot` first in the postings of the signature's key terms."""
    bar = bar_for(signature.weights, signature.length, _KEY_TERMS)
    for place in range(signature.length):
        if signature.weights[place] >= bar:
            bucket, carried = (signature.terms[place] >> 1) % len(shelf.postings), slot
            for way in range(_WAYS):
                carried, shelf.postings[bucket, way] = shelf.postings[bucket, way], carried
                if carried == slot or carried == 0:
                    break


@step
def nearest(
    shelf: Shelf, search: Search, probe: Probe, one: Signature, centre: Floats, found: Records
) -> int:
    """Fills `found` with the likeness of the groups that share most key terms with `one`, which `probe` must hold."""
    bar, seen = bar_for(one.weights, one.length, _KEY_TERMS), 0
    for place in range(one.length):
        if one.weights[place] >= bar:
            bucket = (one.terms[place] >> 1) % len(shelf.postings)
            for way in range(_WAYS):
                slot = shelf.postings[bucket, way]
                if slot == 0:
                    break
                search.seen[seen] = slot
                seen += search.tallies[slot] == 0
                search.tallies[slot] += one.weights[place] * (1 - way / (4 * _WAYS))

    count = 0
    for index in range(seen):
        slot = search.seen[index]
        tally, search.tallies[slot] = search.tallies[slot], 0
        if count == CANDIDATES and tally <= found[count - 1].tally:
            continue
        slot = current(shelf, slot)
        known = shelf.groups[slot].id == 0
        for rank in range(count):
            known |= found[rank].slot == slot
        if not known:
            count = min(count + 1, CANDIDATES)
            rank = count - 1
            while rank and found[rank - 1].tally < tally:
                found[rank].slot, found[rank].tally = found[rank - 1].slot, found[rank - 1].tally
                rank -= 1
            found[rank].slot, found[rank].tally = slot, tally
    for rank in range(count):
        other = shelf.groups[found[rank].slot]
        found[rank].id = other.id
        compare(probe, one, other, centre, found[rank])
    return count
