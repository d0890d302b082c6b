"""Spends spare requests on the links whose text holds the words of developing stories.

Agents forage among link texts, which costs no request. What they find is worth as much as their word is
rising, and each find leaves a scent. A word with no links left gives nothing, so its agents move on.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from random import Random

from newshive.methods import Hive
from newshive.moments import HOUR
from newshive.swarm.agents import Agent, Swarm, Tasks
from newshive.swarm.frontier import LEAD_LIFE, Frontier, Lead
from newshive.swarm.reading import Terms, candidates, terms
from newshive.swarm.trends import Trends
from newshive.swarm.words import Word

_TURNS_A_REQUEST = 5
_EXPLORING = 0.05
"""The share of requests that go to a random link or section, whatever is rising."""
_FOLLOWED, _RISING = 0.2, 0.3
"""The shares of random candidates that are the user's words and the organiser's."""
_TRUST = 0.5
"""The organiser sees only what was fetched, so its words at full weight would keep the hive where it is."""
_NEWEST, _HOLDERS = 60, 20
_FAINT = 0.1
"""A link with less scent is not worth a request, even a spare one."""
_HALF_LIFE = 6 * HOUR

_word = lru_cache(maxsize=20_000)(Word)
_candidates = lru_cache(maxsize=4 * _NEWEST)(candidates)


class Steering:
    def __init__(self, seed: int = 0) -> None:
        self._chance, self._trends, self._now, self._swept = Random(seed), Trends(), 0, 0
        self.swarm = Swarm(Hive(), self._chance)
        self.tasks: list[Tasks] = []
        """How many agents had each task in the turns of the last choice."""
        self._frontiers: dict[str, Frontier] = {}
        self._newest: deque[Lead] = deque(maxlen=_NEWEST)
        self._holders: defaultdict[str, deque[Lead]] = defaultdict(lambda: deque(maxlen=_HOLDERS))
        self._rising: dict[Terms, float] = {}
        self._followed: set[Terms] = set()
        self._calls: tuple[Sequence[str], Sequence[str]] = (), ()

    def recruit(self, rising: Mapping[str, float], followed: Iterable[str] = ()) -> None:
        """`rising` gives each word a weight from 0 to 1."""
        self._calls = [word for word in followed if terms(word)], list(rising)
        self._followed = set(map(terms, self._calls[0]))
        self._rising = {_word(word).terms: weight for word, weight in rising.items()}

    def note(self, site: str, url: str, links: Iterable[tuple[str, str]], listing: bool, now: int) -> None:
        """Takes in the links of one of the site's pages. A site goes by the address of its front page."""
        if abs(now - self._swept) >= HOUR:
            self._swept = now
            for term in [term for term, held in self._holders.items() if now - held[0].seen > LEAD_LIFE]:
                del self._holders[term]
        for lead in self._frontier(site).note(url, links, listing, now):
            self._newest.append(lead)
            for term in dict.fromkeys(lead.terms):
                self._holders[term].appendleft(lead)
            if listing:  # The links of an article share its words, which would feed on themselves.
                self._trends.add(lead.terms, now)

    def choose(self, site: str, now: int) -> str | None:
        """The address on which to spend one request to this site, if any is worth it."""
        self._now, self.tasks, frontier = now, [], self._frontier(site)
        if url := frontier.listing_due(now):
            return url
        if self._chance.random() < _EXPLORING and (url := frontier.explore(self._chance)):
            return url
        lead = self.best(frontier)
        return frontier.take(lead) if lead else frontier.listing_due(now, idle=True)

    def best(self, frontier: Frontier) -> Lead | None:
        self.tasks = [self.swarm.turn(self) for _ in range(_TURNS_A_REQUEST)]
        lead = max(frontier.leads.values(), key=attrgetter("appeal"), default=None)
        return lead if lead and lead.appeal >= math.log2(_FAINT) + self._now / _HALF_LIFE else None

    @staticmethod
    def appeal(lead: Lead, worths: Iterable[float]) -> float:
        """Its two best words count, or long headlines would win.

        Scent fades with a link's age. As a logarithm that favours later links, it never needs updating.
        """
        scent = sum(sorted(worths)[-2:]) * (1 if lead.listed else 0.5)
        return math.log2(scent) + lead.seen / _HALF_LIFE if scent else -math.inf

    def worth(self, word: Terms) -> float:
        """From 0 to 1: how much the link texts or the organiser say that it is rising."""
        if word in self._followed:
            return 1.0
        rise = min(self._trends.rise(term, self._now) for term in word)
        return 1 - (1 - rise) * (1 - _TRUST * self._rising.get(word, 0))

    def scout(self, agent: Agent) -> None:
        chance, (followed, rising) = self._chance, self._calls
        if followed and chance.random() < _FOLLOWED:
            agent.take_up(_word(chance.choice(followed)), None)
        elif rising and chance.random() < _RISING:
            agent.take_up(_word(chance.choice(rising)), None)
        elif self._newest and (found := _candidates(chance.choice(self._newest).text)):
            agent.take_up(max(map(_word, found), key=lambda word: self.worth(word.terms)), None)

    def visit(self, agent: Agent, word: Word) -> float:
        for lead in self._holders.get(word.terms[0], ()):
            if not (lead.taken or word.terms in lead.scent) and word.occurrence(lead.terms):
                worth = self.worth(word.terms)
                # A followed word outweighs any two that are merely rising.
                lead.scent[word.terms] = 3 if word.terms in self._followed else worth
                lead.appeal = self.appeal(lead, lead.scent.values())
                return worth
        return 0.0

    def _frontier(self, site: str) -> Frontier:
        return self._frontiers.get(site) or self._frontiers.setdefault(site, Frontier(site))
