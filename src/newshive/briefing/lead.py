"""Picks the sentences that best say what a story is about. Nothing is reworded."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from newshive.briefing.sentences import sentences
from newshive.catalogue import Catalogue
from newshive.labels import clumsiness, units
from newshive.profiles import Sentence
from newshive.sampling import sample
from newshive.script import headline
from newshive.store import articles

_ARTICLES, _SENTENCES_EACH = 24, 3
_LEAST_NEWS, _MOST_NEWS = 0.35, 0.8
"""The share of a further sentence's weight that is new. With more, it is about something else."""


class _Candidate(NamedTuple):
    text: str
    position: int
    rank: int
    words: dict[str, float]

    @property
    def weight(self) -> float:
        return sum(self.words.values())

    @property
    def handicap(self) -> float:
        """News puts what matters first, and a later sentence often leans on the one before it."""
        return math.sqrt(len(self.words) + 8) * (1 + self.rank / 2) * clumsiness(self.text)


def lead(catalogue: Catalogue, positions: Sequence[int], count: int) -> tuple[Sentence, ...]:
    """The best sentence of these articles, and then those that add the most to it."""
    read = sample(positions, _ARTICLES)
    openings = [opening.split("\n", 1) for opening in articles.openings(catalogue.view, read)]
    bodies = [list(sentences(text))[:_SENTENCES_EACH] for _, text in openings]
    weights = catalogue.labeller.weights(
        [" ".join([title, *body]) for (title, _), body in zip(openings, bodies, strict=True)]
    )
    # What most articles say counts for far more than what a few do.
    weights = {unit: weight**1.5 for unit, weight in weights.items()}
    if not any(bodies):
        bodies = [[headline(*opening)] for opening in openings]
    candidates = [
        _Candidate(text, position, rank, {unit: weights.get(unit, 0) for unit in units(text)})
        for position, body in zip(read, bodies, strict=True)
        for rank, text in enumerate(body)
    ]
    chosen: list[Sentence] = []
    said: set[str] = set()

    def unsaid(words: dict[str, float]) -> float:
        return sum(weight for unit, weight in words.items() if unit not in said)

    while candidates and len(chosen) < count:
        best = max(candidates, key=lambda one: unsaid(one.words) / one.handicap)
        chosen.append(Sentence(best.text, articles.cited(catalogue.view, [best.position])[best.position]))
        said.update(best.words)
        candidates = [
            one for one in candidates if _LEAST_NEWS < unsaid(one.words) / (one.weight or 1) < _MOST_NEWS
        ]
    return tuple(chosen)
