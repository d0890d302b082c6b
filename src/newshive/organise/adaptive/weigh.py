"""Makes an article's signature, weighing its words by what the stream has shown so far."""

import math
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from newshive.compiled import Float, Floats, Records, records, step
from newshive.features import Features
from newshive.features.lexicon import DIMENSIONS
from newshive.features.words import CAPITAL, LOWER
from newshive.organise.adaptive.signature import ARTICLE_TERMS, NAME_BIT, Signature, bar_for, keep_heaviest

_MOST_TERMS = 2048
_TABLE_SIZE = 4096


class _Usage:
    articles: Float
    capitalised: Annotated[int, "u2"]
    lower_case: Annotated[int, "u2"]


class _Totals:
    articles: Float
    centre: Annotated[Floats, f"{DIMENSIONS}f4"]
    """The mean embedding. Unless it is taken away, all articles in a language other than English look alike."""


class Tally:
    """Scratch space: one article's distinct terms."""

    places: Annotated[NDArray[np.uint16], f"{_TABLE_SIZE}u2"]
    terms: Annotated[NDArray[np.uint32], f"{_MOST_TERMS}u4"]
    weights: Annotated[Floats, f"{_MOST_TERMS}f4"]
    words: Annotated[NDArray[np.int32], f"{_MOST_TERMS}i4"]
    cases: Annotated[NDArray[np.uint8], f"{_MOST_TERMS}u1"]


class Statistics(NamedTuple):
    usage: Records
    totals: Records


def new_statistics() -> Statistics:
    return Statistics(records(_Usage, 1 << 20), records(_Totals))


def forget_half(statistics: Statistics) -> None:
    """Lets old counts fade, so that the table never fills and yesterday's common word can be rare again."""
    statistics.usage["articles"] /= 2
    statistics.totals["articles"] /= 2


@step
def weigh(
    features: Features,
    article: int,
    statistics: Statistics,
    pieces: Floats,
    tally: Tally,
    into: Signature,
    K: Floats,
) -> None:
    start, text, end = (
        features.bounds[2 * article],
        features.bounds[2 * article + 1],
        features.bounds[2 * article + 2],
    )
    count = _count_terms(features, start, text, end, tally, K)
    totals = statistics.totals[0]
    totals.articles += 1
    log_articles = math.log(totals.articles + K[0])
    for place in range(count):
        usage = statistics.usage[(tally.terms[place] >> 1) % len(statistics.usage)]
        usage.articles += 1
        if usage.capitalised + usage.lower_case < 60000:
            usage.capitalised += tally.cases[place] == CAPITAL
            usage.lower_case += tally.cases[place] == LOWER
        name_share = usage.capitalised / (usage.capitalised + usage.lower_case + 0.5)
        tally.terms[place] |= NAME_BIT * (name_share > 0.6)
        frequency = tally.weights[place]
        if frequency > 1:
            frequency = 1 + math.log(frequency)
        rarity = K[1] + log_articles - math.log(usage.articles + K[2])
        substance = min(1.0, features.words[tally.words[place]].strength / K[3])
        tally.weights[place] = frequency * rarity * substance * (1 + K[4] * name_share)

    for axis in range(DIMENSIONS):
        into.vector[axis] = 0
    bar = bar_for(tally.weights, count, ARTICLE_TERMS)
    for place in range(count):
        if tally.weights[place] >= bar:
            word = features.words[tally.words[place]]
            weight = np.float32(tally.weights[place] ** K[5] / word.strength ** K[6])
            for piece in range(word.piece_count):
                for axis in range(DIMENSIONS):
                    into.vector[axis] += weight * pieces[word.pieces[piece], axis]
    keep_heaviest(tally.terms, tally.weights, count, ARTICLE_TERMS, into)
    _normalise(into)
    into.lead_length, square = 0, 0.0
    for place in range(min(count, int(K[14]))):
        if tally.weights[place] >= bar:
            square += into.weights[into.lead_length] ** 2
            into.lead_length += 1
    into.lead_norm = math.sqrt(square)
    into.size, into.words = 1, end - start
    pace = 1 / (totals.articles + K[7])
    for axis in range(DIMENSIONS):
        totals.centre[axis] += pace * (into.vector[axis] - totals.centre[axis])


@step
def _count_terms(features: Features, start: int, text: int, end: int, tally: Tally, K: Floats) -> int:
    for slot in range(_TABLE_SIZE):
        tally.places[slot] = 0
    # Capitals mark names only in a title that is in sentence case.
    lower = 0
    for at in range(start, text):
        lower += features.cases[at] == LOWER
    cased_from = start if 5 * lower >= 2 * (text - start) else text

    count = 0
    for at in range(start, end):
        term = features.words[features.tokens[at]].term & ~NAME_BIT
        slot = (term >> 1) % _TABLE_SIZE
        while tally.places[slot] and tally.terms[tally.places[slot] - 1] != term:
            slot = (slot + 1) % _TABLE_SIZE
        if not tally.places[slot]:
            if count == _MOST_TERMS:
                break
            tally.terms[count], tally.weights[count], tally.words[count] = term, 0, features.tokens[at]
            tally.cases[count] = 255
            count += 1
            tally.places[slot] = count
        place = tally.places[slot] - 1
        tally.weights[place] += (K[8] if text < end else 1) if at < text else K[9] if at < text + K[10] else 1
        if at >= cased_from:
            tally.cases[place] = min(tally.cases[place], features.cases[at])
    return count


@step
def _normalise(signature: Signature) -> None:
    for place in range(signature.length):
        signature.weights[place] /= signature.norm
    signature.name_norm /= signature.norm
    signature.norm = 1
    square = np.float32(1e-12)
    for axis in range(DIMENSIONS):
        square += signature.vector[axis] * signature.vector[axis]
    length = np.float32(math.sqrt(square))
    for axis in range(DIMENSIONS):
        signature.vector[axis] /= length
