"""How alike a story and a topic, or two topics, must be to belong together."""

import math

from newshive.compiled import step
from newshive.organise.adaptive.signature import Likeness, Signature

_MEANING = 0.1
_FILING_BAR, _LEAST_HASTY_BAR, _LEAST_FILING_BAR = 0.3, 0.15, 0.06
_PROMINENCE = 0.056
_LOOSE, _TIGHT = 0.22, 0.34
_SIZE_COST, _ROUTINE_COST = 0.04, 0.1
_KIN_BAR, _KIN_LENGTH_COST, _KIN_DOUBT = 0.19, 0.022, 0.3

FOUNDING_BAR = 0.35
FOUNDING_SIZE = 3


@step
def fit(story: Signature, topic: Signature, share: float, likeness: Likeness, patient: bool) -> float:
    """By how much a story clears the bar for a topic that has this share of the recent news.

    A prominent topic is a likelier home, and more so for a story that has waited and found no other. That
    holds only while the topic is tight, or else a catch-all would feed on its own size.
    """
    tightness = min(max((topic.norm / topic.size - _LOOSE) / (_TIGHT - _LOOSE), 0.0), 1.0)
    prominence = _PROMINENCE * (1 + patient) * math.log(1 + 100 * share * tightness * tightness)
    bar = max(_FILING_BAR - prominence, _LEAST_FILING_BAR if patient else _LEAST_HASTY_BAR)
    # Sums are more alike than single articles, whose chance words cancel out in them.
    bar += (
        _SIZE_COST * math.log(max(min(story.size, topic.size, 16.0), 1.0))
        + _ROUTINE_COST * story.routine / story.size
    )
    return (1 - _MEANING) * likeness.terms + _MEANING * likeness.meaning - bar


@step
def kinship(one: Signature, likeness: Likeness) -> float:
    """Above 0 if two topics are one subject. Full texts on different subjects share more than headlines."""
    length = min(max(one.words / one.size, 10.0), 300.0)
    return likeness.terms - _KIN_BAR - _KIN_LENGTH_COST * math.log(length / 10)


@step
def doubt(one: Signature, other: Signature) -> float:
    """How much kinship chance alone may give to small topics."""
    return _KIN_DOUBT / math.sqrt(min(one.size, other.size))
