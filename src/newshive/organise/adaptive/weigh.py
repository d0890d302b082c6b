"""Makes an article's two signatures, weighing its words by what the stream has shown so far.

Its subject weighs each word by rarity. Its event also discounts the words that outlets were using already:
in the third week of an outbreak "Ebola" names the topic, and says little about which story this is.
"""

import math
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from newshive.compiled import Float, Floats, Int, Records, step
from newshive.features import Features
from newshive.features.lexicon import DIMENSIONS
from newshive.features.words import CAPITAL, LOWER
from newshive.moments import HOUR
from newshive.organise.adaptive.signature import ARTICLE_TERMS, NAME_BIT, Signature, Vector, bar_for, clear, keep_heaviest
from newshive.organise.adaptive.stream import Stream

_USAGES = 1 << 19
_MOST_TERMS = 2048
_TABLE_SIZE = 4096
_TITLE_WEIGHT, _LEAD_WEIGHT, _LEAD_WORDS = 3, 2, 100
_NAME_BONUS = 0.3
_FULL_STRENGTH = 10
_IMAGINED_ARTICLES = 30
"""Counts start as if this many articles had been seen, so that the first ones have rare words too."""


class _Usage:
    articles: Float
    capitalised: Annotated[int, "u2"]
    lower_case: Annotated[int, "u2"]
    sketch: Int
    focus: Float
    hour: Annotated[int, "i4"]
    lasting: Float
    """Its uses, each fading over days."""
    passing: Float
    """The same, fading over hours. The difference counts the uses that are no longer new."""


class Statistics:
    articles: Float
    event_centre: Vector
    subject_centre: Vector
    """The mean embeddings. Unless they are taken away, all articles that are not in English look alike."""
    usage: Annotated[Records, (_Usage, _USAGES)]


class Tally:
    """Scratch space: one article's distinct terms."""

    count: Int
    places: Annotated[NDArray[np.uint16], f"{_TABLE_SIZE}u2"]
    terms: Annotated[NDArray[np.uint32], f"{_MOST_TERMS}u4"]
    words: Annotated[NDArray[np.int32], f"{_MOST_TERMS}i4"]
    cases: Annotated[NDArray[np.uint8], f"{_MOST_TERMS}u1"]
    floors: Annotated[Floats, f"{_MOST_TERMS}f4"]
    as_event: Annotated[Floats, f"{_MOST_TERMS}f4"]
    as_subject: Annotated[Floats, f"{_MOST_TERMS}f4"]


def forget_half(statistics: Any) -> None:
    """Lets old counts fade, so that the table never fills and yesterday's common word can be rare again."""
    statistics["usage"]["articles"] /= 2
    statistics["articles"] /= 2


@step
def weigh(words: Records, stream: Stream, statistics: Statistics, tally: Tally, K) -> None:
    """Turns the tally's counts into weights."""
    statistics.articles += 1
    log_articles, hour = math.log(statistics.articles + _IMAGINED_ARTICLES), stream.elapsed // HOUR
    for place in range(tally.count):
        usage = statistics.usage[(tally.terms[place] >> 1) % _USAGES]
        if usage.hour != hour:
            usage.lasting *= math.exp(np.float32((usage.hour - hour) / K.slow))
            usage.passing *= math.exp(np.float32(max((usage.hour - hour) / K.fast, -20.0)))
            usage.hour = hour
        usage.articles += 1
        usage.lasting += 1
        usage.passing += 1
        if usage.capitalised + usage.lower_case < 60000:
            usage.capitalised += tally.cases[place] == CAPITAL
            usage.lower_case += tally.cases[place] == LOWER
        name_share = usage.capitalised / (usage.capitalised + usage.lower_case + 0.5)
        tally.terms[place] |= NAME_BIT * (name_share > 0.6)
        count = frequency = tally.as_event[place]
        if frequency > 1:
            frequency = np.float32(1) + math.log(frequency)
        rarity = log_articles - math.log(usage.articles + np.float32(1))
        weight = frequency * min(1.0, words[tally.words[place]].strength / _FULL_STRENGTH)
        wear = (usage.lasting - usage.passing) * stream.repetition / K.r0
        tally.as_event[place] = weight * (1 + rarity) * (1 + _NAME_BONUS * name_share) / math.sqrt(1 + wear)
        tally.as_subject[place] = count ** K.tf * min(1.0, words[tally.words[place]].strength / K.full) * (1 + K.name * name_share) * (usage.articles / (usage.articles + K.rare))
        tally.as_subject[place] *= K.floor + min(rarity, K.cap) + (K.hfloor if words[tally.words[place]].ideographs else K.nfloor * name_share)
        tally.floors[place] = (K.han if words[tally.words[place]].ideographs else K.dominant * name_share) * usage.articles / (statistics.articles + _IMAGINED_ARTICLES)


@step
def weigh_as_subject(statistics: Statistics, tally: Tally, event: Signature, K) -> None:
    sketch = 0
    for axis in range(64):
        sketch |= np.int64(event.vector[axis] > statistics.event_centre[axis]) << axis
    for place in range(tally.count):
        usage = statistics.usage[(tally.terms[place] >> 1) % _USAGES]
        if usage.articles <= 1:
            usage.focus = K.focus0
        else:
            agreement = 1 - _ones(sketch ^ usage.sketch) / 32
            usage.focus += (agreement - usage.focus) / min(usage.articles + 3, np.float32(100))
        if usage.articles <= 1 or (sketch + place) % 8 == 0:
            usage.sketch = sketch
        tally.as_subject[place] *= (K.fmin + min(max(usage.focus, tally.floors[place], 0.0), K.fmax)) ** K.fpow


@step
def _ones(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@step
def sign(words: Records, pieces: Floats, tally: Tally, weights: Floats, into: Signature, centre: Floats, pace: float) -> None:
    """Makes the signature that has these weights, and moves the centre towards it."""
    clear(into)
    bar = bar_for(weights, tally.count, ARTICLE_TERMS)
    for place in range(tally.count):
        if weights[place] >= bar:
            word, weight = words[tally.words[place]], weights[place]
            for piece in range(word.piece_count):
                for axis in range(DIMENSIONS):
                    into.vector[axis] += weight * pieces[word.pieces[piece], axis]
    keep_heaviest(tally.terms, weights, tally.count, ARTICLE_TERMS, into)
    for place in range(into.length):
        into.weights[place] /= into.norm
    into.name_norm /= into.norm + 1e-9
    into.core_norm /= into.norm * into.norm + 1e-9
    into.norm = into.size = 1.0
    square = np.float32(1e-12)
    for axis in range(DIMENSIONS):
        square += into.vector[axis] * into.vector[axis]
    length = np.float32(math.sqrt(square))
    for axis in range(DIMENSIONS):
        into.vector[axis] /= length
        centre[axis] += np.float32(pace) * (into.vector[axis] - centre[axis])


@step
def count_terms(features: Features, start: int, text: int, end: int, tally: Tally) -> None:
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
            tally.as_event[count], tally.cases[count] = 0, 255
            count += 1
            tally.places[slot] = count
        place = tally.places[slot] - 1
        tally.as_event[place] += title_weight if at < text else _LEAD_WEIGHT if at < text + _LEAD_WORDS else 1
        if at >= cased_from:
            tally.cases[place] = min(tally.cases[place], features.cases[at])
    tally.count = count
