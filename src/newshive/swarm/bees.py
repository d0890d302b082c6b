"""The hive's way to choose links.

Agents forage among link texts, which costs no request. What they find is worth as much as their word is
rising, and each find leaves a scent. A word with no links left gives nothing, so its agents move on.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from newshive.methods import Hive
from newshive.moments import HOUR
from newshive.swarm.agents import Agent, Swarm, dances
from newshive.swarm.frontier import LEAD_LIFE, Frontier, Lead
from newshive.swarm.reading import candidates
from newshive.swarm.steering import FOLLOWED, Steering
from newshive.swarm.words import Word
from newshive.swarming import Dance

_TURNS_A_REQUEST, _HOLDERS = 5, 20
_FOLLOWED, _RISING = 0.2, 0.3
"""The shares of random candidates that are the user's words and the organiser's."""

_word = lru_cache(maxsize=20_000)(Word)
_candidates = lru_cache(maxsize=256)(candidates)


class Bees(Steering):
    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._swarm, self._swept = Swarm(Hive(), self._chance), 0
        self._holders: defaultdict[str, deque[Lead]] = defaultdict(lambda: deque(maxlen=_HOLDERS))
        self._calls: tuple[Sequence[str], Sequence[str]] = (), ()

    def recruit(self, rising: Mapping[str, float], followed: Iterable[str] = ()) -> None:
        super().recruit(rising, followed)
        self._calls = [word.spelling for word in self._followed.values()], list(rising)

    def leading_words(self) -> tuple[Dance, ...]:
        return dances(self._swarm.agents)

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
                lead.scent[word.terms] = FOLLOWED if word.terms in self._followed else worth
                lead.appeal = self.appeal(lead, lead.scent.values())
                return worth
        return 0.0

    def _consider(self, lead: Lead) -> None:
        super()._consider(lead)
        if abs((now := lead.seen) - self._swept) >= HOUR:
            self._swept = now
            for term in [term for term, held in self._holders.items() if now - held[0].seen > LEAD_LIFE]:
                del self._holders[term]
        for term in dict.fromkeys(lead.terms):
            self._holders[term].appendleft(lead)

    def _appraised(self, frontier: Frontier) -> Iterable[Lead]:
        self.tasks = [self._swarm.turn(self) for _ in range(_TURNS_A_REQUEST)]
        return frontier.leads.values()
