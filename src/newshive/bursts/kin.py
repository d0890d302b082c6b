"""Finds the reports about the same thing as the latest: those with its rare words, and its story's."""

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from newshive.bursts.recent import KEPT, TERMS, Recent, earlier_use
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
        term, use = vocabulary.terms[latest.terms[own]], earlier_use(recent, recent.latest * TERMS + own)
        weight = latest.strengths[own] * math.log((vocabulary.reports + IMAGINED_REPORTS) / term.reports)
        # "White House" is one thing to have in common, not two.
        opening = latest.terms[own - 1] if own and is_name(term) else -2
        while use >= oldest * TERMS:
            at, runs_on = use // TERMS % KEPT, recent.uses[use % (KEPT * TERMS)].follows == opening
            kin.shared[at] += weight * (_RUN_ON if runs_on else 1.0)
            kin.words[at] += not runs_on
            use = earlier_use(recent, use)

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


@step
def index(recent: Recent, vocabulary: Vocabulary) -> None:
    """Chains each term of the latest report to its last use."""
    latest = recent.reports[recent.latest % KEPT]
    for own in range(latest.length):
        term, number = vocabulary.terms[latest.terms[own]], recent.latest * TERMS + own
        use = recent.uses[number % (KEPT * TERMS)]
        use.earlier = number - term.latest if term.latest and number - term.latest < KEPT * TERMS else 0
        use.follows, term.latest = latest.terms[own - 1] if own else -1, number
