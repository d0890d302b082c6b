"""A story word candidate, and its relevance to an article (sections 3.2 and 3.3)."""

from newshive.swarm import nouns
from newshive.swarm.reading import Reading, Terms, terms

_TITLE, _LEAD, _REST = 0.5, 0.35, 0.15
"""The other paragraphs share their weight, so that title and lead can pass α at any length."""


class Word:
    """A noun, a name or a phrase."""

    __slots__ = ("_wanted", "_weights", "relevance_sum", "spelling", "terms", "visits")

    def __init__(self, spelling: str) -> None:
        self.spelling, self.terms = spelling, terms(spelling)
        self._weights = nouns.relatives(spelling) | {self.terms[0]: 1.0}
        self._wanted = frozenset(self._weights)
        self.relevance_sum, self.visits = 0.0, 0

    def relevance(self, reading: Reading) -> float:
        """R. A part that the article lacks leaves the denominator."""
        title, lead, rest = reading
        found = whole = 0.0
        if title:
            found, whole = _TITLE * self.occurrence(title), _TITLE
        if lead:
            found, whole = found + _LEAD * self.occurrence(lead), whole + _LEAD
        if rest:
            absent = self._wanted.isdisjoint
            holding = sum([self.occurrence(part) for part in rest if not absent(part)])
            found, whole = found + _REST * holding / len(rest), whole + _REST
        return found / whole if found else 0.0

    def occurrence(self, part: Terms) -> float:
        own = self.terms
        if own[0] not in part:
            return min(1.0, sum(sorted(map(self._weights.__getitem__, self._wanted.intersection(part)))))
        if len(own) == 1:
            return 1.0
        return float(any(part[at : at + len(own)] == own for at, term in enumerate(part) if term == own[0]))
