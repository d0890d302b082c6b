"""Reads a headline against the stream's own past, to tell breaking news from everyday fare.

There is no list of words. On a financial wire, "profit" is learned to be an everyday one.
"""

import math
from typing import Annotated

import numpy as np

from newshive.bits import mix
from newshive.bursts.recent import TERMS, Report, append, empty, holds
from newshive.bursts.uses import Uses
from newshive.compiled import Float, Floats, Int, Records, step
from newshive.features import Features
from newshive.features.lexicon import DIMENSIONS, Vector, add_meaning, ask_for_meaning
from newshive.features.words import LOWER, OPENING
from newshive.prefetching import prefetch

_PLACES = 1 << 18
_MEMORY = 100_000
"""Counts are halved after this many articles, so that an old event's words can be rare again."""
_LEAST_STRENGTH, _FULL_STRENGTH = 4, 10
_LEAST_TERMS = 3
"""A title with fewer is filled up from the text."""
_KNOWN_AFTER = 4
_MEAN_OVER = 5000
_USUAL_ROUTINE = 0.3
_UNLIKE_ROUTINE, _EVERYDAY, _IN_ROUTINE, _LENGTH, _UNKNOWN, _UNCASED = 6, 0.6, 3, 1.8, 5, 8
"""The weights in a promise and an oddness, set on two months of wire."""


class _Term:
    latest: Int
    """The number of its last use in a report."""
    articles: Float
    reports: Float
    in_lower_case: Float
    """Of the reports."""


class Vocabulary:
    articles: Float
    reports: Float
    promise: Float
    oddness: Float
    length: Float
    """These three are means over the reports."""
    meaning: Vector
    """Of the headline in hand."""
    mean_report: Vector
    mean_routine: Vector
    terms: Annotated[Records, (_Term, _PLACES)]
    uses: Uses


@step
def is_name(term: _Term) -> bool:
    """In a script with no capitals, every word is."""
    return 3 * term.in_lower_case < term.reports


@step
def read(
    vocabulary: Vocabulary, features: Features, pieces: Floats, article: int, routine: bool, into: Report
) -> None:
    """Counts the article's headline, and fills in what the report says of it."""
    if vocabulary.articles >= _MEMORY:
        vocabulary.articles /= 2
        vocabulary.reports /= 2
        for term in vocabulary.terms:
            term.articles /= 2
            term.reports /= 2
            term.in_lower_case /= 2
    vocabulary.articles += 1
    vocabulary.reports += not routine
    start, text = features.bounds[2 * article], features.bounds[2 * article + 1]
    meaning, into.lot, uncased = vocabulary.meaning, 0, 0
    empty(into)
    for axis in range(DIMENSIONS):
        meaning[axis] = 0
    for at in range(start, text):
        word = features.words[features.tokens[at]]
        prefetch(vocabulary.terms[word.term % _PLACES], 1)
        ask_for_meaning(word, pieces)
    for at in range(start, features.bounds[2 * article + 2]):
        if into.length == TERMS or (at == text and into.length >= _LEAST_TERMS):
            break
        word = features.words[features.tokens[at]]
        uncased += start < at < text and features.cases[at] == OPENING
        add_meaning(word, pieces, np.float32(1), meaning)
        place = word.term % _PLACES
        if word.strength > _LEAST_STRENGTH and not holds(into, place):
            append(into, place, min(1.0, word.strength / _FULL_STRENGTH))
            into.lot = mix(into.lot, place)
            term = vocabulary.terms[place]
            term.articles += 1
            term.reports += not routine
            term.in_lower_case += not routine and features.cases[at] == LOWER
    pace = 1 / min(vocabulary.articles - vocabulary.reports if routine else vocabulary.reports, _MEAN_OVER)
    unlike_routine = _place_meaning(vocabulary, routine, pace)
    if not routine:
        _judge(vocabulary, into, text - start + 1, uncased, unlike_routine, pace)


@step
def _judge(
    vocabulary: Vocabulary, report: Report, length: int, uncased: int, unlike_routine: float, pace: float
) -> None:
    everyday, common, in_routine, unknown = 0.0, 0.5, 0.0, 0.0
    for own in range(report.length):
        term, strength = vocabulary.terms[report.terms[own]], report.strengths[own]
        unknown += (term.articles < _KNOWN_AFTER) / report.length
        in_routine += (term.articles - term.reports) / (term.articles + 3) / report.length
        if not is_name(term):
            everyday += strength * math.log(1e4 * term.articles / (vocabulary.articles + 1000))
            common += strength
    vocabulary.length += pace * (length - vocabulary.length)
    # The first word of a breaking event is short.
    promise = -_LENGTH * min(length / vocabulary.length, 2.0)
    promise += _UNLIKE_ROUTINE * unlike_routine - _EVERYDAY * everyday / common - _IN_ROUTINE * in_routine
    oddness = _UNKNOWN * unknown + _UNCASED * uncased / length
    vocabulary.promise += pace * (promise - vocabulary.promise)
    vocabulary.oddness += pace * (oddness - vocabulary.oddness)
    report.promise, report.oddness = promise - vocabulary.promise, oddness - vocabulary.oddness


@step
def _place_meaning(vocabulary: Vocabulary, routine: bool, pace: float) -> float:
    """How far the headline lies beyond the mean report, seen from the mean of the routine articles."""
    meaning, report, usual = vocabulary.meaning, vocabulary.mean_report, vocabulary.mean_routine
    square = np.float32(1e-9)
    for axis in range(DIMENSIONS):
        square += meaning[axis] * meaning[axis]
    own, scale, stride = usual if routine else report, np.float32(1 / math.sqrt(square)), np.float32(pace)
    for axis in range(DIMENSIONS):
        own[axis] += stride * (scale * meaning[axis] - own[axis])
    along, apart = np.float32(0), np.float32(1e-9)
    for axis in range(DIMENSIONS):
        along += (scale * meaning[axis] - report[axis]) * (report[axis] - usual[axis])
        apart += (report[axis] - usual[axis]) * (report[axis] - usual[axis])
    # Where little is routine, its mean is that of a few chance articles.
    evidence = (vocabulary.articles - vocabulary.reports) / (vocabulary.articles + 1000) / _USUAL_ROUTINE
    return float(along / math.sqrt(apart) * min(evidence, 1.0))
