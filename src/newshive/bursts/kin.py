"""Finds the reports about the same thing as the latest: those with its rare words, and its story's."""

import math
from typing import Annotated

from newshive.bits import ones
from newshive.bursts import uses
from newshive.bursts.recent import KEPT, Recent
from newshive.bursts.vocabulary import Vocabulary, is_name
from newshive.compiled import Float, Int, Ints, Records, step

_LEAST_SHARED, _LEAST_SHARED_IN_STORY = 9, 3
"""The shared words must together be about as rare as one report in e to this power."""
_RUN_ON = 0.3
IMAGINED_REPORTS = 300


class _Overlap:
    weight: Float
    words: Annotated[int, "i4"]


class Kin:
    count: Int
    numbers: Annotated[Ints, f"{KEPT}i8"]
    """Newest first, so beginning with the latest itself."""
    # The rest go by age, counted in reports. The last two are all zero between searches.
    overlapping: Annotated[Ints, f"{KEPT + 1}i8"]
    overlaps: Annotated[Records, (_Overlap, KEPT)]
    related: Annotated[Ints, f"{KEPT // 64}i8"]
    """One bit each, which puts them in order with no sort."""


@step
def find(kin: Kin, recent: Recent, vocabulary: Vocabulary, oldest: int, start: int) -> None:
    """Among the reports from number `oldest` on. Sharing a story counts from `start` on."""
    overlapping, window = _gather(kin, recent, vocabulary, oldest), recent.latest - start
    story, mates, mates_weight = recent.stories[recent.latest % KEPT], 0, 0.0
    for one in range(overlapping):
        age = kin.overlapping[one]
        if age <= window and _in_story(kin, recent, age, story) and not _alike(kin.overlaps[age]):
            mates, mates_weight = mates + 1, mates_weight + kin.overlaps[age].weight
    for one in range(overlapping):
        age = kin.overlapping[one]
        overlap, in_story = kin.overlaps[age], _in_story(kin, recent, age, story)
        # Stories are made of recent articles, so the past must be let in by as loose a test as they were.
        loosely = (mates > 0) & (in_story | (overlap.weight * mates >= mates_weight))
        kin.related[age // 64] |= (_alike(overlap) | (in_story if age <= window else loosely)) << age % 64
        overlap.weight, overlap.words = 0, 0

    kin.numbers[0], kin.count = recent.latest, 1
    for word in range((recent.latest - oldest) // 64 + 1):
        bits, kin.related[word] = kin.related[word], 0
        while bits:
            kin.numbers[kin.count] = recent.latest - 64 * word - ones(~bits & bits - 1)
            kin.count, bits = kin.count + 1, bits & bits - 1


@step
def _gather(kin: Kin, recent: Recent, vocabulary: Vocabulary, oldest: int) -> int:
    """Works out what each report shares with the latest, and returns how many share anything."""
    latest, overlapping = recent.reports[recent.latest % KEPT], 0
    for own in range(latest.length):
        term = vocabulary.terms[latest.terms[own]]
        weight = latest.strengths[own] * math.log((vocabulary.reports + IMAGINED_REPORTS) / term.reports)
        # "White House" is one thing to have in common, not two.
        opening = latest.terms[own - 1] if own and is_name(term) else -2
        number = uses.earlier(vocabulary.uses, term.latest, oldest)
        while number:
            use = uses.at(vocabulary.uses, number)
            age, runs_on = recent.latest - use.report, use.follows == opening
            overlap, kin.overlapping[overlapping] = kin.overlaps[age], age
            overlapping += overlap.weight == 0
            overlap.weight += weight * (_RUN_ON if runs_on else 1.0)
            overlap.words += not runs_on
            number = uses.earlier(vocabulary.uses, number, oldest)
    return overlapping


@step
def _alike(overlap: _Overlap) -> bool:
    return (overlap.weight >= _LEAST_SHARED) & (overlap.words > 1)


@step
def _in_story(kin: Kin, recent: Recent, age: int, story: int) -> bool:
    same = recent.stories[(recent.latest - age) % KEPT] == story
    return bool(same & (kin.overlaps[age].weight > _LEAST_SHARED_IN_STORY))


@step
def index(recent: Recent, vocabulary: Vocabulary) -> None:
    """Notes the latest report as a use of each of its terms."""
    latest = recent.reports[recent.latest % KEPT]
    for own in range(latest.length):
        term, follows = vocabulary.terms[latest.terms[own]], latest.terms[own - 1] if own else -1
        term.latest = uses.note(vocabulary.uses, term.latest, recent.latest, follows)
