"""Tells templated filings, standing items and press releases from reporting.

It learns each outlet's habits from the stream and has no list of words.
"""

from typing import Annotated, NamedTuple

import numpy as np

from newshive.bits import mix
from newshive.compiled import Flags, Float, Int, Ints, Records, kernel, records, step
from newshive.features import Features
from newshive.features.words import CAPITAL, LOWER
from newshive.moments import DAY
from newshive.prefetching import prefetch

_HABITS = 1 << 19
_HABIT = 4
"""On how many days an outlet must have used a pair of words, or a slug, for it to be a habit."""
_HABIT_GAP = 4
"""A habit is broken after this many days without it."""
_HABIT_USES = 4
"""Or else how often, if the outlet is named, so that a flood of filings is known on its first day."""
_TEMPLATE_SHARE = 0.65
_STYLE_MEMORY = 2000
_STYLE_EVIDENCE = 20
_SENTENCE_CASE_SHARE = 0.15


class _Habit:
    key: Annotated[int, "u4"]
    day: Annotated[int, "i4"]
    days: Annotated[int, "i2"]
    uses: Annotated[int, "i2"]


class _Style:
    source: Int
    titles: Float
    in_sentence_case: Float


class _State(NamedTuple):
    habits: Records
    styles: Records


class Routine:
    def __init__(self) -> None:
        self._state = _State(records(_Habit, _HABITS), records(_Style, 1 << 14))
        self.state = self._state._asdict()

    def flags(self, features: Features, times: Ints) -> Flags:
        routine = np.zeros(len(times), np.bool_)
        _flag(features, times, self._state, routine)
        return routine


@kernel
def _flag(features: Features, times: Ints, state: _State, routine: Flags) -> None:
    for article in range(len(times)):
        start, end = features.bounds[2 * article], features.bounds[2 * article + 1]
        source, slug, day = features.sources[article], features.slugs[article], times[article] // DAY
        for at in range(start, end - 1):
            prefetch(state.habits[_pair(features, at, source) % _HABITS], 1)
        habitual = 0
        for at in range(start, end - 1):
            habitual += _is_habit(state.habits, _pair(features, at, source), day, source != 0)
        templated = habitual > 0 and habitual >= _TEMPLATE_SHARE * (end - start - 1)
        standing = slug != 0 and _is_habit(state.habits, mix(source, slug), day, source != 0)
        passed_on = source != 0 and _breaks_house_style(
            features, start, end, state.styles[source % len(state.styles)], source
        )
        routine[article] = templated or standing or passed_on


@step
def _pair(features: Features, at: int, source: int) -> int:
    """A hash of two neighbouring words and the outlet that wrote them."""
    first, second = features.words[features.tokens[at]], features.words[features.tokens[at + 1]]
    return mix(source, mix(first.term, second.term))


@step
def _is_habit(habits: Records, key: int, day: int, named: bool) -> bool:
    habit = habits[key % _HABITS]
    day &= 0x3FFFFFFF
    if habit.key != key:
        # A newcomer wears a habit down, and takes its place only when nothing is left of it.
        habit.days -= 1
        if habit.days <= 0:
            habit.key, habit.day, habit.days, habit.uses = key, day, 1, 1
        return False
    if day > habit.day:
        habit.days = min(habit.days + 1, 30)
    if day - habit.day > _HABIT_GAP:
        habit.days, habit.uses = 1, 0
    habit.day, habit.uses = day, min(habit.uses + 1, 100)
    return bool(habit.days >= _HABIT or (named and habit.uses > _HABIT_USES))


@step
def _breaks_house_style(features: Features, start: int, end: int, style: _Style, source: int) -> bool:
    """An outlet that writes its titles in sentence case passes press releases on in their own Title Case."""
    capitals = lower = 0
    for at in range(start, end):
        # Title Case leaves its little words in lower case.
        if features.words[features.tokens[at]].strength > 4:
            capitals += features.cases[at] == CAPITAL
            lower += features.cases[at] == LOWER
    if capitals + lower < 2:
        return False
    if style.source != source:
        style.source, style.titles, style.in_sentence_case = source, 0, 0
    title_case = capitals >= 4 * lower
    style.titles = style.titles * (1 - 1 / _STYLE_MEMORY) + 1
    style.in_sentence_case = style.in_sentence_case * (1 - 1 / _STYLE_MEMORY) + (not title_case)
    return title_case and style.in_sentence_case >= max(_STYLE_EVIDENCE, _SENTENCE_CASE_SHARE * style.titles)
