"""Lets the hive's agents roam the sample, whose feeds leave them nothing to fetch."""

from random import Random

from newshive.hive import keeping
from newshive.methods import Hive
from newshive.store import hive
from newshive.store.database import Database
from newshive.swarm.agents import Swarm, dances
from newshive.swarm.roaming import Roaming
from newshive.swarm.space import Space

_TURNS = 50
"""Few enough for the chart to show each one."""


def roam(db: Database) -> None:
    """Only their turns and words are kept, as in `watch`. Their graph would take the place of the stories."""
    settings = Hive()
    space, chance = Space(settings.alpha), Random(settings.seed)
    swarm, meadow = Swarm(settings, chance), Roaming(space, chance)
    with db.writing():
        if not hive.last_turn(db):
            meadow.unscouted += keeping.take_in(db, space)
            hive.save_turns(db, [(number, None, *swarm.turn(meadow)) for number in range(1, _TURNS + 1)])
            hive.save_dances(db, dances(swarm.agents))
