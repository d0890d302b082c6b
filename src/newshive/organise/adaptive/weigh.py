"""Makes an article's two signatures, weighing its words by what the stream has shown so far.

As an event, it discounts the words that outlets were using already: in the third week of an outbreak,
"Ebola" says little about which story this is. As a subject, it discounts the words that occur with anything:
"CEO" and "September" are rare enough, but hold no topic together.
"""

import math
from typing import Annotated, Any

import numpy as np

from newshive.bits import ones
from newshive.compiled import Float, Floats, Int, Records, step
from newshive.features.lexicon import DIMENSIONS, Vector, add_meaning, ask_for_meaning
from newshive.features.words import CAPITAL, LOWER
from newshive.moments import HOUR
from newshive.organise.adaptive.signature import (
    ARTICLE_TERMS,
    NAME_BIT,
    Signature,
    bar_for,
    clear,
    keep_heaviest,
)
from newshive.organise.adaptive.stream import Stream
from newshive.organise.adaptive.tally import Tally
from newshive.prefetching import prefetch

_USAGES = 1 << 19
_IMAGINED_ARTICLES = 30
"""Counts and means start as if this many articles had been seen, so that the first have rare words too."""
_FULL_STRENGTH = 10
_EVENT_NAME_BONUS, _SUBJECT_NAME_BONUS = 0.3, 0.9
_LASTING_HOURS, _PASSING_HOURS = 168, 6
_WORN_USES = 10
"""A word is half worn out once each outlet has used it this often in the days before."""
_FIRST_FOCUS, _LEAST_FOCUS, _FULL_FOCUS = 0.2, 0.04, 0.25
_DOMINANCE = 4
_IDEOGRAPH_RARITY = 20
"""A pair of Han characters is seldom a function word, so a common one names a subject that fills the news."""


class _Usage:
    articles: Float
    capitalised: Annotated[int, "u2"]
    lower_case: Annotated[int, "u2"]
    hour: Annotated[int, "i4"]
    lasting: Float
    """Its uses, each fading over days."""
    passing: Float
    """The same, fading over hours. The difference counts the uses that are no longer new."""
    focus: Float
    """How alike in meaning the articles are that use it, from about 0 to 1."""
    sketch: Int
    """The signs of one such article's embedding."""


class Statistics:
    articles: Float
    event_centre: Vector
    subject_centre: Vector
    """The mean embeddings. Unless they are taken away, all articles that are not in English look alike."""
    usage: Annotated[Records, (_Usage, _USAGES)]


def forget_half(statistics: Any) -> None:
    """Lets old counts fade, so that the table never fills and yesterday's common word can be rare again."""
    statistics["usage"]["articles"] /= 2
    statistics["articles"] /= 2


@step
def describe(
    words: Records,
    pieces: Floats,
    stream: Stream,
    statistics: Statistics,
    tally: Tally,
    event: Signature,
    subject: Signature,
) -> None:
    statistics.articles += 1
    seen = statistics.articles + _IMAGINED_ARTICLES
    for place in range(tally.count):
        prefetch(statistics.usage[(tally.terms[place] >> 1) % _USAGES], 1)
    _weigh_as_event(words, stream, statistics, tally, seen)
    _sign(words, pieces, tally, event, statistics.event_centre, seen)
    sketch = 0
    for axis in range(64):
        sketch |= (event.vector[axis] > statistics.event_centre[axis]) << axis
    _weigh_as_subject(words, statistics, tally, sketch, seen)
    _sign(words, pieces, tally, subject, statistics.subject_centre, seen)


@step
def _weigh_as_event(
    words: Records, stream: Stream, statistics: Statistics, tally: Tally, seen: float
) -> None:
    hour = stream.elapsed // HOUR
    for place in range(tally.count):
        usage = statistics.usage[(tally.terms[place] >> 1) % _USAGES]
        if usage.hour != hour:
            usage.lasting *= math.exp(np.float32(max((usage.hour - hour) / _LASTING_HOURS, -20.0)))
            usage.passing *= math.exp(np.float32(max((usage.hour - hour) / _PASSING_HOURS, -20.0)))
            usage.hour = hour
        usage.articles += 1
        usage.lasting += 1
        usage.passing += 1
        if usage.capitalised + usage.lower_case < 60000:
            usage.capitalised += tally.cases[place] == CAPITAL
            usage.lower_case += tally.cases[place] == LOWER
        name = _name_share(usage)
        tally.terms[place] |= NAME_BIT * (name > 0.6)
        tally.rarities[place] = math.log(np.float32(max(seen / (usage.articles + 1), 1.0)))
        frequency = 1 + math.log(tally.uses[place]) if tally.uses[place] > 1 else 1.0
        wear = (usage.lasting - usage.passing) * stream.repetition / _WORN_USES
        weight = frequency * min(1.0, words[tally.words[place]].strength / _FULL_STRENGTH)
        tally.weights[place] = (
            weight * (1 + tally.rarities[place]) * (1 + _EVENT_NAME_BONUS * name) / math.sqrt(1 + wear)
        )


@step
def _weigh_as_subject(words: Records, statistics: Statistics, tally: Tally, sketch: int, seen: float) -> None:
    for place in range(tally.count):
        usage, word = statistics.usage[(tally.terms[place] >> 1) % _USAGES], words[tally.words[place]]
        if usage.sketch:
            agreement = 1 - ones(sketch ^ usage.sketch) / 32
            usage.focus += (agreement - usage.focus) / min(usage.articles + 3, 100.0)
        else:
            usage.focus = _FIRST_FOCUS
        # Replaced only now and then, so that a run of rewrites does not pass for focus.
        if not usage.sketch or (sketch + place) % 8 == 0:
            usage.sketch = sketch
        name = _name_share(usage)
        # A name that fills the stream has no focus to show against it, and is a subject all the same.
        dominance = _DOMINANCE * (1.0 if word.ideographs else name) * usage.articles / seen
        focus = math.sqrt(_LEAST_FOCUS + min(max(usage.focus, dominance), _FULL_FOCUS))
        rarity = 0.3 + tally.rarities[place] + _IDEOGRAPH_RARITY * word.ideographs
        weight = math.sqrt(tally.uses[place]) * min(1.0, word.strength / _FULL_STRENGTH)
        weight *= usage.articles / (usage.articles + 0.7)
        tally.weights[place] = weight * rarity * (1 + _SUBJECT_NAME_BONUS * name) * focus * math.sqrt(focus)


@step
def _name_share(usage: _Usage) -> float:
    return usage.capitalised / (usage.capitalised + usage.lower_case + 0.5)


@step
def _sign(words: Records, pieces: Floats, tally: Tally, into: Signature, centre: Floats, seen: float) -> None:
    """Makes the signature that has the tally's weights, and moves the centre towards it."""
    clear(into)
    bar = bar_for(tally.weights, tally.count, ARTICLE_TERMS)
    for place in range(tally.count):
        if tally.weights[place] >= bar:
            ask_for_meaning(words[tally.words[place]], pieces)
    for place in range(tally.count):
        if tally.weights[place] >= bar:
            add_meaning(words[tally.words[place]], pieces, tally.weights[place], into.vector)
    keep_heaviest(tally.terms, tally.weights, tally.count, ARTICLE_TERMS, into)
    for place in range(into.length):
        into.weights[place] /= into.norm
    into.name_norm /= into.norm + 1e-9
    into.norm = into.size = 1.0
    square = np.float32(1e-12)
    for axis in range(DIMENSIONS):
        square += into.vector[axis] * into.vector[axis]
    scale, pace = np.float32(1 / math.sqrt(square)), np.float32(1 / seen)
    for axis in range(DIMENSIONS):
        into.vector[axis] *= scale
        centre[axis] += pace * (into.vector[axis] - centre[axis])
