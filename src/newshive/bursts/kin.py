"""Finds the reports about the same thing as the latest: those with its rare words, and its story's."""

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from newshive.bursts.recent import KEPT, Recent, place_of
from newshive.bursts.vocabulary import Vocabulary, is_name
from newshive.compiled import Floats, Int, Ints, step

_LEAST_SHARED, _LEAST_SHARED_IN_STORY = 9, 3
"""The shared words must together be about as rare as one report in e to this power."""
_RUN_ON = 0.3
IMAGINED_REPORTS = 300


class Kin:
    count: Int
    numbers: Annotated[Ints, f"{KEPT}i8"]
    """Newest first, so beginning with the latest itself."""
    # Both are all zero between searches.
    shared: Annotated[Floats, f"{KEPT}f4"]
    words: Annotated[NDArray[np.int32], f"{KEPT}i4"]


@step
def find(kin: Kin, recent: Recent, vocabulary: Vocabulary, oldest: int, start: int) -> None:
    """Among the reports from number `oldest` on. Sharing a story counts from `start` on."""
    latest, story = recent.reports[recent.latest % KEPT], recent.stories[recent.latest % KEPT]
    for own in range(latest.length):
        place, number = latest.terms[own], latest.earlier[own]
        term = vocabulary.terms[place]
        weight = latest.strengths[own] * math.log((vocabulary.reports + IMAGINED_REPORTS) / term.reports)
        may_run_on = own > 0 and is_name(term)
        while number >= oldest:
            at = number % KEPT
            theirs = place_of(recent.reports[at], place)
            # "White House" is one thing to have in common, not two.
            runs_on = (
                may_run_on and theirs > 0 and recent.reports[at].terms[theirs - 1] == latest.terms[own - 1]
            )
            kin.shared[at] += weight * (_RUN_ON if runs_on else 1.0)
            kin.words[at] += not runs_on
            number = recent.reports[at].earlier[theirs]

    kin.numbers[0], found, mates, mates_share = recent.latest, 1, 0, 0.0
    for number in range(recent.latest - 1, oldest - 1, -1):
        at = number % KEPT
        if kin.shared[at]:
            related = kin.shared[at] >= _LEAST_SHARED and kin.words[at] > 1
            in_story = recent.stories[at] == story and kin.shared[at] > _LEAST_SHARED_IN_STORY
            if number >= start and in_story and not related:
                related, mates, mates_share = True, mates + 1, mates_share + kin.shared[at]
            # Stories are made of recent articles, so the past must be let in by as loose a test as they were.
            elif number < start and mates:
                related |= in_story or kin.shared[at] * mates >= mates_share
            if related:
                kin.numbers[found] = number
                found += 1
            kin.shared[at], kin.words[at] = 0, 0
    kin.count = found
