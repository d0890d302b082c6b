"""A few reports that came together: how much they deserve an editor's eye, and where they belong."""

import math
from typing import Annotated

from newshive.bursts import uses
from newshive.bursts.kin import IMAGINED_REPORTS
from newshive.bursts.recent import KEPT, Recent, count, covered, holds
from newshive.bursts.vocabulary import Vocabulary, is_name
from newshive.compiled import Float, Int, Ints, step

MOST_REPORTS = 64
_LOOSE, _CLOSE = 0.2, 0.4
"""The share of their words that two reports of a rise have in common, at which it matters no further."""
_TWINS = 0.55
"""No pair counts for more, so that an item and its rewrite do not carry a stranger."""
COMPARED = 8
_RUNNING, LOUD = 15, 60
"""How many other reports such a topic has in the baseline."""
_SURPRISE, _NAMES, _OTHER_STORY, _LOOSENESS = 1.6, 0.4, 0.8, 14
"""The weights in a priority, set on two months of wire."""
_VOTERS, _CLEAR_LEAD = 100, 10


class Rise:
    priority: Float
    expected: Float
    story: Int
    topic: Int
    local: Int
    observed: Int
    reports: Annotated[Ints, f"{MOST_REPORTS}i8"]
    """Their numbers, newest first."""


@step
def likelihood_ratio(observed: float, expected: float) -> float:
    """Poisson's, as a logarithm."""
    return observed * math.log(observed / expected) - observed + expected if observed > expected else 0.0


@step
def holders(rise: Rise, observed: int, recent: Recent, term: int) -> int:
    """How many of its first `observed` reports have the term."""
    found = 0
    for one in range(observed):
        found += holds(recent.reports[rise.reports[one] % KEPT], term)
    return found


@step
def priority(
    rise: Rise, observed: int, surprise: float, volume: float, recent: Recent, vocabulary: Vocabulary
) -> float:
    """Of its first `observed` reports."""
    latest, story = recent.reports[recent.latest % KEPT], recent.stories[recent.latest % KEPT]
    names = promise = oddness = closeness = 0.0
    for own in range(latest.length):
        term, used = vocabulary.terms[latest.terms[own]], holders(rise, observed, recent, latest.terms[own])
        if used > 1 and is_name(term):
            expected = (max(term.reports - used, 0.0) + 1) * volume / (vocabulary.reports + IMAGINED_REPORTS)
            names += latest.strengths[own] * likelihood_ratio(float(used), expected)
    compared, one_outlet = min(observed, COMPARED), True
    for one in range(observed):
        report = recent.reports[rise.reports[one] % KEPT]
        promise += report.promise - _OTHER_STORY * (recent.stories[rise.reports[one] % KEPT] != story)
        oddness += report.oddness
        one_outlet &= report.source == latest.source
        for other in range(compared if one < compared else 0):
            shared = covered(report, recent.reports[rise.reports[other] % KEPT])
            closeness += (one != other) * min(shared, _TWINS)
    closeness = min(max(closeness / compared / (compared - 1), _LOOSE), _CLOSE)
    return (
        _SURPRISE * math.log1p(surprise)
        + _NAMES * math.log1p(names)
        # What several outlets write in a language that is rare in the stream is still news.
        + (promise - one_outlet * oddness) / observed
        # A few loosely tied reports may be about different things. Many are not.
        - _LOOSENESS * (_CLOSE - closeness) * min(1.0, 5 / observed)
    )


@step
def locate(rise: Rise, recent: Recent, vocabulary: Vocabulary, oldest: int) -> None:
    """Gives the rise the topic and story that hold most of its reports, and its scope."""
    start, in_story, in_topic, rise.topic = rise.reports[rise.observed - 1], 0, 0, 0
    for one in range(rise.observed):
        story, topic = recent.stories[rise.reports[one] % KEPT], recent.topics[rise.reports[one] % KEPT]
        same_story = same_topic = 0
        for other in range(rise.observed):
            same_story += recent.stories[rise.reports[other] % KEPT] == story
            same_topic += recent.topics[rise.reports[other] % KEPT] == topic
        if same_story > in_story:
            in_story, rise.story = same_story, story
        if topic and same_topic > in_topic:
            in_topic, rise.topic = same_topic, topic
    others = count(recent.topics, rise.topic, oldest, start) - count(
        recent.stories, rise.story, oldest, start
    )
    rise.local = rise.topic != 0 and others >= _RUNNING
    # A new turn's story is often filed late, while one of its words already stands for a loud topic.
    latest = recent.reports[recent.latest % KEPT]
    for own in range(0 if rise.local else latest.length):
        if 2 * holders(rise, rise.observed, recent, latest.terms[own]) > rise.observed:
            topic = _home(recent, vocabulary, latest.terms[own], oldest, start)
            if topic and count(recent.topics, topic, oldest, start) >= LOUD:
                rise.topic, rise.local = topic, True


@step
def _home(recent: Recent, vocabulary: Vocabulary, term: int, oldest: int, start: int) -> int:
    """The topic that clearly leads among the term's last uses before `start`, or 0."""
    topic = lead = voters = 0
    use = vocabulary.terms[term].latest
    while voters < _VOTERS and use:
        number = uses.at(vocabulary.uses, use).report
        if number < start:
            # Boyer and Moore's majority vote.
            vote, voters = recent.topics[number % KEPT], voters + 1
            topic = topic if lead else vote
            lead += 1 if vote == topic else -1
        use = uses.earlier(vocabulary.uses, use, oldest)
    return topic if lead >= _CLEAR_LEAD else 0
