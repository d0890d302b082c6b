"""Counts an article's distinct terms. Those in its title and lead count for more."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from newshive.compiled import Floats, Int, step
from newshive.features import Features
from newshive.features.words import LOWER, OPENING
from newshive.organise.adaptive.signature import NAME_BIT

_MOST_TERMS = 2048
_TABLE_SIZE = 4096
_TITLE_WEIGHT, _LEAD_WEIGHT, _LEAD_WORDS = 3, 2, 100


class Tally:
    count: Int
    places: Annotated[NDArray[np.uint16], f"{_TABLE_SIZE}u2"]
    terms: Annotated[NDArray[np.uint32], f"{_MOST_TERMS}u4"]
    words: Annotated[NDArray[np.int32], f"{_MOST_TERMS}i4"]
    cases: Annotated[NDArray[np.uint8], f"{_MOST_TERMS}u1"]
    uses: Annotated[Floats, f"{_MOST_TERMS}f4"]
    weights: Annotated[Floats, f"{_MOST_TERMS}f4"]
    rarities: Annotated[Floats, f"{_MOST_TERMS}f4"]


@step
def count_terms(features: Features, article: int, tally: Tally) -> int:
    """Returns how many words the article has."""
    start, text, end = (
        features.bounds[2 * article],
        features.bounds[2 * article + 1],
        features.bounds[2 * article + 2],
    )
    for slot in range(_TABLE_SIZE):
        tally.places[slot] = 0
    # Capitals mark names only in a title that is in sentence case.
    lower = 0
    for at in range(start, text):
        lower += features.cases[at] == LOWER
    cased_from = start if 5 * lower >= 2 * (text - start) else text
    title_weight = _TITLE_WEIGHT if text < end else 1

    count = 0
    for at in range(start, end):
        term = features.words[features.tokens[at]].term & ~NAME_BIT
        slot = (term >> 1) % _TABLE_SIZE
        while tally.places[slot] and tally.terms[tally.places[slot] - 1] != term:
            slot = (slot + 1) % _TABLE_SIZE
        if not tally.places[slot]:
            if count == _MOST_TERMS:
                break
            tally.terms[count], tally.words[count] = term, features.tokens[at]
            tally.uses[count], tally.cases[count] = 0, OPENING
            count += 1
            tally.places[slot] = count
        place = tally.places[slot] - 1
        tally.uses[place] += title_weight if at < text else _LEAD_WEIGHT if at < text + _LEAD_WORDS else 1
        if at >= cased_from:
            tally.cases[place] = min(tally.cases[place], features.cases[at])
    tally.count = count
    return int(end - start)
