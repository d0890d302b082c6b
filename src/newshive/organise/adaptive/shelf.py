"""A bounded set of stories or topics, with an index from terms to the slots that used them lately."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from newshive.compiled import Flags, Float, Floats, Int, Ints, Records, step
from newshive.organise.adaptive.signature import Likeness, Probe, Signature, ask_for, bar_for, clear, compare
from newshive.prefetching import prefetch

SLOTS = 1 << 14
CANDIDATES = 8
_BUCKETS = 1 << 17
_KEY_TERMS = 32
_WAYS = 16


class Group:
    id: Int
    """0 while the slot is free."""
    successor: Int
    """The slot that this one was merged into, or 0."""
    touched_position: Int
    reviewed_size: Float

    # A story's own.
    topic: Int
    """As a slot, or 0."""
    time: Int
    """The mean date of its articles."""
    last: Int
    touched: Int
    """The clock when it last grew. Unlike `last`, no article's date can falsify it."""

    # A topic's own.
    stories: Int
    share: Float
    """Its share of the recent articles, as of `touched_position`."""
    novelty: Float
    """Its container: how many stories have come to it since it was last reorganised."""


class Shelf:
    """Slot 0 is never used, so that 0 can mean none."""

    next_id: Int
    free_count: Int
    free: Annotated[NDArray[np.uint16], f"{SLOTS}u2"]
    groups: Annotated[Records, (Group, SLOTS)]
    signatures: Annotated[Records, (Signature, SLOTS)]
    postings: Annotated[NDArray[np.uint16], f"({_BUCKETS},{_WAYS})u2"]


class Search:
    """Scratch space for `nearest`, and its result."""

    tallies: Annotated[Floats, f"{SLOTS}f4"]
    seen: Annotated[Ints, f"{SLOTS + 1}i8"]
    count: Int
    found: Annotated[Records, (Likeness, CANDIDATES)]


def tidy(shelf: Any, idle: Flags, position: int, room: int) -> Ints:
    """Frees merged and idle slots, and the stalest until there is `room`. Returns where each slot went."""
    groups = shelf["groups"]
    moved: Ints = np.where(groups["successor"], groups["successor"], np.arange(SLOTS))
    while not np.array_equal(further := moved[moved], moved):
        moved = further
    kept = np.flatnonzero((groups["id"] != 0) & (groups["successor"] == 0) & ~idle)
    if (excess := len(kept) + room - (SLOTS - 1)) > 0:
        sizes = np.maximum(shelf["signatures"]["size"][kept], 1)
        staleness = (position - groups["touched_position"][kept]) / np.sqrt(sizes)
        kept = kept[np.argsort(-staleness, kind="stable")[excess:]]
    staying = np.zeros(SLOTS, np.bool_)
    staying[kept] = True
    groups[~staying & (groups["id"] != 0)] = 0
    free = np.flatnonzero(~staying)[:0:-1]
    shelf["free"][: len(free)], shelf["free_count"] = free, len(free)
    return moved * staying[moved]


@step
def claim(shelf: Shelf) -> int:
    shelf.free_count -= 1
    slot = np.int64(shelf.free[shelf.free_count])
    shelf.groups[slot].id = shelf.next_id
    shelf.next_id += 1
    clear(shelf.signatures[slot])
    return int(slot)


@step
def find(shelf: Shelf, group_id: int) -> int:
    """Its slot, or 0. This is slow, and serves only to rebuild a working set."""
    for slot in range(SLOTS):
        if shelf.groups[slot].id == group_id:
            return slot
    return 0


@step
def current(shelf: Shelf, slot: int) -> int:
    while shelf.groups[slot].successor:
        slot = shelf.groups[slot].successor
    return slot


@step
def _choose_keys(shelf: Shelf, probe: Probe, signature: Signature) -> int:
    """Leaves the places of the signature's key terms in `probe.likely`, and returns how many they are."""
    bar, keys = bar_for(signature.weights, signature.length, _KEY_TERMS), 0
    for place in range(signature.length):
        probe.likely[keys] = place
        keys += signature.weights[place] >= bar
    for key in range(keys):
        prefetch(shelf.postings[(signature.terms[probe.likely[key]] >> 1) % _BUCKETS], 1)
    return keys


@step
def post(shelf: Shelf, probe: Probe, signature: Signature, slot: int) -> None:
    """Puts `slot` first in the postings of the signature's key terms."""
    for key in range(_choose_keys(shelf, probe, signature)):
        bucket, carried = (signature.terms[probe.likely[key]] >> 1) % _BUCKETS, slot
        for way in range(_WAYS):
            carried, shelf.postings[bucket, way] = shelf.postings[bucket, way], carried
            if carried == slot or carried == 0:
                break


@step
def nearest(shelf: Shelf, search: Search, probe: Probe, one: Signature, centre: Floats) -> None:
    """Compares `one`, which `probe` must hold, with the groups that share most of its key terms."""
    seen = 0
    for key in range(_choose_keys(shelf, probe, one)):
        place = probe.likely[key]
        bucket, weight = (one.terms[place] >> 1) % _BUCKETS, one.weights[place]
        for way in range(_WAYS):
            posted = shelf.postings[bucket, way]
            if posted == 0:
                break
            tally = search.tallies[posted]
            prefetch(shelf.groups[posted], 1)
            search.seen[seen] = posted
            seen += tally == 0
            search.tallies[posted] = tally + weight * (1 - way / (4 * _WAYS))

    found, count = search.found, 0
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
        ask_for(shelf.signatures[found[rank].slot])
    for rank in range(count):
        compare(probe, one, shelf.signatures[found[rank].slot], centre, found[rank])
    search.count = count
