"""The Beehive Metaphor: each turn, an agent forages, dances or observes (section 3.2)."""

from collections import defaultdict
from collections.abc import Iterable
from math import ceil
from random import Random
from statistics import fmean
from typing import Any, Protocol

from newshive.methods import Hive
from newshive.swarm.words import Word
from newshive.swarming import Dance

FORAGING, DANCING, OBSERVING = range(3)

Tasks = tuple[int, int, int]
"""How many agents foraged, danced and observed in one turn."""


class Agent:
    __slots__ = ("anchor", "goal", "place", "relevance_sum", "task", "turns_left", "visits", "word")

    def __init__(self, task: int, turns_left: int = 0) -> None:
        self.task, self.turns_left = task, turns_left
        self.take_up(None, None)

    def take_up(self, word: Word | None, place: Any) -> None:
        """Begins a foraging spell."""
        self.word, self.place = word, place
        self.relevance_sum, self.visits = 0.0, 0
        self.goal: Any = None
        """Where it goes next, if that is settled."""
        self.anchor: Any = None
        """The last article of this spell that it found above α."""

    @property
    def popularity(self) -> float:
        return self.relevance_sum / self.visits if self.visits else 0.0


class Meadow(Protocol):
    """Where agents forage."""

    def scout(self, agent: Agent) -> None:
        """Give the agent a random candidate, if there is any yet."""

    def visit(self, agent: Agent, word: Word) -> float | None:
        """Move the agent on, and return the relevance there. None if it has reached no article yet."""


class Swarm:
    def __init__(self, settings: Hive, chance: Random) -> None:
        self._settings, self._chance = settings, chance
        foragers = round(settings.agents * settings.bisb / 100)
        self.agents = [Agent(FORAGING) for _ in range(foragers)]
        self.agents += (Agent(OBSERVING, settings.ot) for _ in range(settings.agents - foragers))

    def turn(self, meadow: Meadow) -> Tasks:
        agents, tasks = self.agents, [0, 0, 0]
        # A host serves the first agent that asks, so that place goes round.
        first = int(self._chance.random() * len(agents))
        for agent in agents[first:] + agents[:first]:
            tasks[agent.task] += 1
            if agent.task == DANCING:
                agent.turns_left -= 1
                if not agent.turns_left:
                    agent.task = FORAGING
            elif agent.task == FORAGING:
                self._forage(agent, meadow)
            else:
                self._observe(agent)
        return tasks[FORAGING], tasks[DANCING], tasks[OBSERVING]

    def _forage(self, agent: Agent, meadow: Meadow) -> None:
        if agent.word is None:
            meadow.scout(agent)
        if (word := agent.word) is None or (relevance := meadow.visit(agent, word)) is None:
            return
        word.relevance_sum += relevance
        word.visits += 1
        agent.relevance_sum += relevance
        agent.visits += 1
        popularity, draw = agent.relevance_sum / agent.visits, self._chance.random
        if draw() >= popularity:
            agent.task, agent.turns_left, agent.word = OBSERVING, self._settings.ot, None
        elif draw() < popularity:
            agent.task, agent.turns_left = DANCING, ceil(self._settings.mdt * popularity)

    def _observe(self, agent: Agent) -> None:
        """Looking at one agent adopts each word in proportion to its dancers, without counting them."""
        other = self.agents[int(self._chance.random() * len(self.agents))]
        agent.turns_left -= 1
        if other.task == DANCING:
            agent.task = FORAGING
            agent.take_up(other.word, other.place)
        elif not agent.turns_left:
            agent.task = FORAGING  # With no word, it draws a random one.


def dances(agents: Iterable[Agent]) -> tuple[Dance, ...]:
    carriers: defaultdict[str, list[Agent]] = defaultdict(list)
    for agent in agents:
        if agent.word:
            carriers[agent.word.spelling].append(agent)
    found = []
    for word, own in carriers.items():
        dancers = sum(agent.task == DANCING for agent in own)
        popularity = fmean([agent.popularity for agent in own if agent.visits] or [0])
        found.append(Dance(word, dancers, len(own) - dancers, round(popularity, 3)))
    return tuple(sorted(found, key=lambda dance: (-dance.dancers, -dance.foragers, dance.word)))
