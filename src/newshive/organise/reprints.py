"""Recognises an article that copies an earlier one."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from newshive.bits import mix, ones
from newshive.compiled import Int, Ints, Records, kernel, records, step
from newshive.features import Features
from newshive.moments import DAY
from newshive.prefetching import prefetch

MEMORY = 1 << 16
"""How many articles back an original is looked for."""

_BUCKETS = 1 << 17
_BINS = 32
_LOOKUP_BINS = 4
_SAME_BINS = 24
_SKETCHED_WORDS = 40
"""Below this, one changed word can be the news ("toll rises to 20"), so a copy must match word for word."""
_PRINT_SIZE = 24 + 4 * _BINS
_EMPTY = 0xFFFFFFFF


class _Print:
    position: Int
    time: Int
    title: Int
    """A Bloom filter of the title's words."""
    sketch: Annotated[NDArray[np.uint32], f"{_BINS}u4"]
    """One-permutation MinHash of the text's runs of three words."""


class Reprints:
    def __init__(self) -> None:
        self.state = {"prints": records(_Print, MEMORY), "index": np.zeros((_BUCKETS, 2), np.uint16)}

    def originals(self, features: Features, times: Ints, first_position: int) -> Ints:
        """The log position of the article that each one copies, or 0."""
        found = np.zeros(len(times), np.int64)
        _match(features, times, first_position, self.state["prints"], self.state["index"], found)
        return found


@kernel
def _match(
    features: Features,
    times: Ints,
    first_position: int,
    prints: Records,
    index: NDArray[np.uint16],
    found: Ints,
) -> None:
    for article in range(len(times)):
        start, text, end = (
            features.bounds[2 * article],
            features.bounds[2 * article + 1],
            features.bounds[2 * article + 2],
        )
        position = first_position + article
        own = prints[position % MEMORY]
        own.position, own.time = 0, times[article]
        if start == end:
            continue
        _take_print(features, start, text, end, own)
        # A short item that comes back days later is a standing title over new content.
        reach = 30 * DAY if end - text >= _SKETCHED_WORDS else DAY
        for bin_ in range(_LOOKUP_BINS):
            for way in range(2):
                prefetch(prints[index[own.sketch[bin_] % _BUCKETS, way]], _PRINT_SIZE)
        for bin_ in range(_LOOKUP_BINS):
            for way in range(2):
                other = prints[index[own.sketch[bin_] % _BUCKETS, way]]
                if other.position and abs(other.time - own.time) <= reach and _copies(own, other):
                    found[article] = other.position
        if not found[article]:
            own.position = position
            for bin_ in range(_LOOKUP_BINS):
                bucket = own.sketch[bin_] % _BUCKETS
                index[bucket, 1], index[bucket, 0] = index[bucket, 0], position % MEMORY


@step
def _take_print(features: Features, start: int, text: int, end: int, own: _Print) -> None:
    words, tokens = features.words, features.tokens
    own.title = 0
    for at in range(start, text):
        own.title |= 1 << (words[tokens[at]].term & 63)
    if end - text < _SKETCHED_WORDS:
        whole = 0
        for at in range(start, end):
            whole = mix(whole, words[tokens[at]].spelling)
        for bin_ in range(_BINS):
            own.sketch[bin_] = mix(whole, bin_) if bin_ < _LOOKUP_BINS else _EMPTY
        return
    for bin_ in range(_BINS):
        own.sketch[bin_] = _EMPTY
    for at in range(text, end - 2):
        run = mix(
            (words[tokens[at]].spelling << 32) + words[tokens[at + 1]].spelling,
            words[tokens[at + 2]].spelling,
        )
        own.sketch[run % _BINS] = min(own.sketch[run % _BINS], run // _BINS)


@step
def _copies(own: _Print, other: _Print) -> bool:
    same = filled = 0
    for bin_ in range(_BINS):
        if own.sketch[bin_] != _EMPTY or other.sketch[bin_] != _EMPTY:
            filled += 1
            same += own.sketch[bin_] == other.sketch[bin_]
    if same * _BINS < _SAME_BINS * filled:
        return False
    # Outlets retitle wire copy, but unrelated titles over one text mean that the text is boilerplate.
    return 3 * ones(own.title & other.title) >= min(ones(own.title), ones(other.title))
