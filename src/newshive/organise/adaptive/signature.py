"""One compact description for an article, a story or a topic, with the means to compare and combine them."""

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from newshive.compiled import Float, Floats, Int, step
from newshive.features.lexicon import DIMENSIONS, Vector
from newshive.prefetching import prefetch

ARTICLE_TERMS = 96
TERMS = 256
_KEPT_TERMS = TERMS - ARTICLE_TERMS
_USUAL_TERMS = 64
_PROBE_SIZE = 4096

NAME_BIT = 1
"""Set in a term that is usually written as a name. The other bits are the term's hash."""


class Signature:
    """The sum of its articles' term weights and embeddings, each of length 1."""

    size: Float
    """How many articles it sums."""
    routine: Float
    words: Float
    norm: Float
    name_norm: Float
    length: Int
    vector: Vector
    terms: Annotated[NDArray[np.uint32], f"{TERMS}u4"]
    weights: Annotated[Floats, f"{TERMS}f4"]


class Probe:
    """A hash table over one signature's terms, so that comparing it with many others is cheap."""

    places: Annotated[NDArray[np.uint16], f"{_PROBE_SIZE}u2"]
    likely: Annotated[NDArray[np.uint16], f"{TERMS}u2"]
    matched: Annotated[NDArray[np.uint8], f"{TERMS}u1"]
    terms: Annotated[NDArray[np.uint32], f"{2 * TERMS}u4"]
    weights: Annotated[Floats, f"{2 * TERMS}f4"]


class Likeness:
    """How one signature stands to another."""

    slot: Int
    tally: Float
    terms: Float
    """The cosine of their term weights."""
    meaning: Float
    """The cosine of their embeddings, seen from a centre."""
    covered: Float
    """The share of the first one's weight that lies on shared terms."""
    covering: Float
    """The same for the second."""
    score: Float


@step
def clear(signature: Signature) -> None:
    signature.size = signature.routine = signature.words = signature.norm = signature.name_norm = 0.0
    signature.length = 0
    for axis in range(DIMENSIONS):
        signature.vector[axis] = 0


@step
def ask_for(signature: Signature) -> None:
    """Prefetches as much as a small one fills. The processor sees for itself when a larger one goes on."""
    prefetch(signature, 1)
    prefetch(signature.vector, 4 * (DIMENSIONS + _USUAL_TERMS))
    prefetch(signature.weights, 4 * _USUAL_TERMS)


@step
def spread(probe: Probe, signature: Signature) -> None:
    for slot in range(_PROBE_SIZE):
        probe.places[slot] = 0
    for place in range(signature.length):
        slot = (signature.terms[place] >> 1) % _PROBE_SIZE
        while probe.places[slot]:
            slot = (slot + 1) % _PROBE_SIZE
        probe.places[slot] = place + 1


@step
def _find(probe: Probe, signature: Signature, term: int) -> int:
    slot = (term >> 1) % _PROBE_SIZE
    while probe.places[slot]:
        if signature.terms[probe.places[slot] - 1] ^ term <= NAME_BIT:
            return int(probe.places[slot] - 1)
        slot = (slot + 1) % _PROBE_SIZE
    return -1


@step
def _sift(probe: Probe, other: Signature) -> int:
    """Leaves in `probe.likely` the places of the terms that may be shared, and returns how many they are.

    It has no branch, since the processor cannot foresee which those are.
    """
    count = np.uint64(0)
    for theirs in range(np.uint64(other.length)):
        probe.likely[count] = theirs
        count += np.uint64(probe.places[(other.terms[theirs] >> 1) % _PROBE_SIZE] != 0)
    return int(np.int64(count))


@step
def compare(probe: Probe, one: Signature, other: Signature, centre: Floats, likeness: Likeness) -> None:
    """`probe` must hold `one`."""
    product = covered = covering = 0.0
    for index in range(_sift(probe, other)):
        theirs = probe.likely[index]
        mine = _find(probe, one, other.terms[theirs])
        if mine >= 0:
            product += one.weights[mine] * other.weights[theirs]
            covered += one.weights[mine] * one.weights[mine]
            covering += other.weights[theirs] * other.weights[theirs]
    likeness.terms = product / (one.norm * other.norm + 1e-9)
    likeness.covered = covered / (one.norm * one.norm + 1e-9)
    likeness.covering = covering / (other.norm * other.norm + 1e-9)

    across = my_square = their_square = np.float32(0)
    for axis in range(DIMENSIONS):
        my_part = one.vector[axis] - one.size * centre[axis]
        their_part = other.vector[axis] - other.size * centre[axis]
        across += my_part * their_part
        my_square += my_part * my_part
        their_square += their_part * their_part
    likeness.meaning = float(across) / math.sqrt(my_square * their_square + 1e-12)


@step
def absorb(probe: Probe, source: Signature, target: Signature, times: float) -> None:
    """Adds a multiple of `source`, which `probe` must hold, to `target`. Light terms may be lost."""
    for mine in range(source.length):
        probe.matched[mine] = times < 0
    length = target.length
    for theirs in range(length):
        probe.terms[theirs], probe.weights[theirs] = target.terms[theirs], target.weights[theirs]
    for index in range(_sift(probe, target)):
        theirs = probe.likely[index]
        mine = _find(probe, source, target.terms[theirs])
        if mine >= 0:
            probe.matched[mine] = True
            probe.terms[theirs] = source.terms[mine]
            probe.weights[theirs] += times * source.weights[mine]
    for mine in range(source.length):
        if not probe.matched[mine]:
            probe.terms[length], probe.weights[length] = source.terms[mine], times * source.weights[mine]
            length += 1
    keep_heaviest(probe.terms, probe.weights, length, length if length <= TERMS else _KEPT_TERMS, target)

    for axis in range(DIMENSIONS):
        target.vector[axis] += np.float32(times) * source.vector[axis]
    target.size += times * source.size
    target.routine += times * source.routine
    target.words += times * source.words


@step
def keep_heaviest(
    terms: NDArray[np.uint32], weights: Floats, length: int, most: int, target: Signature
) -> None:
    bar = bar_for(weights, length, most)
    kept, square, name_square = 0, 0.0, 0.0
    for place in range(length):
        target.terms[kept], target.weights[kept] = terms[place], weights[place]
        kept += weights[place] >= bar
        if kept == TERMS:
            break
    for place in range(kept):
        energy = target.weights[place] * target.weights[place]
        square += energy
        name_square += energy * (target.terms[place] & NAME_BIT)
    target.length, target.norm, target.name_norm = kept, math.sqrt(square), math.sqrt(name_square)


@step
def bar_for(weights: Floats, length: int, most: int) -> float:
    """The weight that about `most` of them reach: no fewer, and more where they tie."""
    low = high = np.float32(1e-4)
    if length > most:
        for place in range(length):
            high = max(high, weights[place])
        # With a fixed number of rounds, LLVM would unroll this loop, and compiling would take seconds more.
        while high - low > high * 1e-3:
            middle, reaching = (low + high) / np.float32(2), 0
            for place in range(length):
                reaching += weights[place] >= middle
            if reaching < most:
                high = middle
            else:
                low = middle
                if reaching <= most + most // 16:
                    break
    return float(low)
