"""A database's swarm with its graph: it goes on where it was last saved."""

import math
from collections import deque
from random import Random

from newshive.hive import keeping
from newshive.hive.regrouping import regroup
from newshive.methods import Hive
from newshive.store import hive
from newshive.store.database import Database
from newshive.swarm.agents import Meadow, Swarm, dances
from newshive.swarm.communities import communities
from newshive.swarm.roaming import Roaming
from newshive.swarming import TURNS

_AGENT_TURNS_AN_ARTICLE = 100
_FEWEST_LATER_TURNS = 10
"""A swarm that is at work already needs no whole run for a few more articles, only time to come to them."""


class Colony:
    def __init__(self, db: Database, settings: Hive) -> None:
        self._db, self._settings = db, settings
        with db.reading():
            self.space, self._turn = keeping.load(db, settings.alpha), hive.last_turn(db)
            saved = hive.recalled(db, "agents") or ()
        self.chance = Random(f"{settings.seed} {self._turn}")
        self.swarm = Swarm(settings, self.chance)
        self._turns: deque[hive.StoredTurn] = deque(maxlen=hive.KEPT_TURNS)
        for agent, (word, place, counters) in zip(self.swarm.agents, saved, strict=False):
            if word:
                agent.take_up(self.space.word(word), self.space.pages[place])
            agent.task, agent.turns_left, agent.relevance_sum, agent.visits = counters

    def work_through_archive(self) -> None:
        """Forages among the articles that have been logged since the last time, and regroups."""
        with self._db.reading():
            added = keeping.take_in(self._db, self.space)
        if not added:
            return
        roaming, turns = Roaming(self.space, self.chance), self._settings.turns
        roaming.unscouted += added
        if turns == "auto":
            fewest = _FEWEST_LATER_TURNS if self._turn else TURNS
            turns = max(fewest, math.ceil(len(added) * _AGENT_TURNS_AN_ARTICLE / self._settings.agents))
        for _ in range(turns):
            self.turn(roaming, None)
        self.save()

    def call_home(self) -> None:
        """The agents drop their words and places. The graph stays."""
        self.swarm = Swarm(self._settings, self.chance)

    def turn(self, meadow: Meadow, time: int | None) -> hive.StoredTurn:
        self._turn += 1
        self._turns.append((self._turn, time, *self.swarm.turn(meadow)))
        return self._turns[-1]

    def save(self) -> None:
        """The graph and its stories are stored together, so that neither is ever behind the other."""
        found = communities(self.space, self._settings)
        agents = [
            (
                one.word and one.word.spelling,
                one.place and one.place.number,
                (one.task, one.turns_left, one.relevance_sum, one.visits),
            )
            for one in self.swarm.agents
        ]
        with self._db.writing():
            keeping.save(self._db, self.space)
            hive.save_turns(self._db, self._turns)
            hive.remember(self._db, "agents", agents)
            hive.save_dances(self._db, dances(self.swarm.agents))
            regroup(self._db, {page.position: number for page, number in found.items() if page.position})
        self._turns.clear()
