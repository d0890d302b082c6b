"""Spends spare requests on the links whose text holds the words of developing stories."""

import math
from collections import deque
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import islice
from operator import attrgetter
from random import Random

from newshive.moments import HOUR
from newshive.swarm.agents import Tasks
from newshive.swarm.frontier import Frontier, Lead
from newshive.swarm.reading import Terms, candidates, terms
from newshive.swarm.trends import Trends
from newshive.swarm.words import Word
from newshive.swarming import Dance

_EXPLORING = 0.05
"""The share of requests that go to a random link or section, whatever is rising."""
_TRUST = 0.5
"""The organiser sees only what was fetched, so its words at full weight would keep the search where it is."""
_CONSIDERED, _NEWEST, _SHOWN = 400, 60, 20
FOLLOWED = 3
"""What a followed word counts for: more than any two that are merely rising."""
_HALF_LIFE = 6 * HOUR


class Steering:
    """Chooses greedily: the link whose words are worth most."""

    least_appeal = math.log2(0.1)
    """A new link with less is not worth a request, even a spare one."""

    def __init__(self, seed: int = 0) -> None:
        self._chance, self._trends, self._now = Random(seed), Trends(), 0
        self.tasks: list[Tasks] = []
        """Of the turns that the last choice took, if agents made it."""
        self._frontiers: dict[str, Frontier] = {}
        self._newest: deque[Lead] = deque(maxlen=_NEWEST)
        self._rising: dict[Terms, float] = {}
        self._followed: dict[Terms, Word] = {}

    def recruit(self, rising: Mapping[str, float], followed: Iterable[str] = ()) -> None:
        """`rising` gives each word a weight from 0 to 1."""
        self._followed = {found: Word(word) for word in followed if (found := terms(word))}
        self._rising = {terms(word): weight for word, weight in rising.items()}

    def note(self, site: str, url: str, links: Iterable[tuple[str, str]], listing: bool, now: int) -> None:
        """Takes in the links of one of the site's pages. A site goes by the address of its front page."""
        for lead in self._frontier(site).note(url, links, listing, now):
            if listing:  # The links of an article share its words, which would feed on themselves.
                self._trends.add(lead.terms, now)
            self._consider(lead)

    def _consider(self, lead: Lead) -> None:
        self._newest.append(lead)

    def choose(self, site: str, now: int) -> str | None:
        """The address on which to spend one request to this site, if any is worth it."""
        self._now, self.tasks, frontier = now, [], self._frontier(site)
        if url := frontier.listing_due(now):
            return url
        if self._chance.random() < _EXPLORING and (url := frontier.explore(self._chance)):
            return url
        lead = max(self._appraised(frontier), key=attrgetter("appeal"), default=None)
        if lead and lead.appeal >= self.least_appeal + now / _HALF_LIFE:
            return frontier.take(lead)
        return frontier.listing_due(now, idle=True)

    def leading_words(self) -> tuple[Dance, ...]:
        """Those of the newest links that are worth most. No agent carries them."""
        spellings = {terms(word): word for lead in self._newest for word in candidates(lead.text)}
        best = sorted(spellings, key=self.worth, reverse=True)[:_SHOWN]
        return tuple(
            Dance(spellings[word], 0, 0, round(worth, 3)) for word in best if (worth := self.worth(word))
        )

    def _appraised(self, frontier: Frontier) -> Iterable[Lead]:
        """The leads to choose from, each with its appeal."""
        worth = cache(lambda term: self.worth((term,)))
        for lead in islice(reversed(frontier.leads.values()), _CONSIDERED):
            followed = [FOLLOWED for word in self._followed.values() if word.occurrence(lead.terms) == 1]
            lead.appeal = self.appeal(lead, [*map(worth, set(lead.terms)), *followed])
            yield lead

    @staticmethod
    def appeal(lead: Lead, worths: Iterable[float]) -> float:
        """Its two best words count, or long headlines would win.

        Appeal fades with a link's age. As a logarithm that favours later links, it never needs updating.
        """
        scent = sum(sorted(worths)[-2:]) * (1 if lead.listed else 0.5)
        return math.log2(scent) + lead.seen / _HALF_LIFE if scent else -math.inf

    def worth(self, word: Terms) -> float:
        """From 0 to 1: how much the link texts or the organiser say that it is rising."""
        if word in self._followed:
            return 1.0
        rise = min(self._trends.rise(term, self._now) for term in word)
        return 1 - (1 - rise) * (1 - _TRUST * self._rising.get(word, 0))

    def _frontier(self, site: str) -> Frontier:
        return self._frontiers.get(site) or self._frontiers.setdefault(site, Frontier(site))
