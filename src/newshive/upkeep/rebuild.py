"""Organises the stored articles again."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from newshive.alerts.matching import selection
from newshive.catalogue import consulting
from newshive.errors import InputError
from newshive.hive.colony import Colony
from newshive.methods import Hive, Method
from newshive.pipeline.redo import decide_anew
from newshive.records import Progress
from newshive.store import alerts, articles, groups, jumps, log
from newshive.store.database import Database
from newshive.store.selection import Selection

_LEVELS = ("story", "topic")

_Followed = dict[tuple[int, str], list[int]]
"""The articles of each story or topic that a rule names, by the rule's id and the level."""


def rebuild(
    db: Database,
    method: Method,
    bursts_per_day: float | None,
    true_time: int | None,
    on_progress: Callable[[Progress], None],
) -> None:
    """In one transaction, so that readers see the old stories until its end and a kill changes nothing."""
    with db.writing():
        if db.meta("pruned"):
            logging.getLogger("newshive").warning("Pruned articles are grouped by their headlines alone.")
        followed, total = _followed(db), log.last_position(db)
        if bursts_per_day:
            db.set_meta("bursts_per_day", bursts_per_day)
        if true_time is not None:
            jumps.mend_sightings(db, true_time)
        decide_anew(db, method, lambda done: on_progress(Progress("organising", done, total)))
        if isinstance(method, Hive):
            Colony(db, method).work_through_archive()
        _follow_again(db, followed)


def _followed(db: Database) -> _Followed:
    with consulting(db) as catalogue:
        return {
            (saved.id, level): groups.members(catalogue.view, Selection.of(level, group)).positions
            for saved in alerts.rules(db)
            for level in _LEVELS
            if (group := getattr(selection(catalogue.view, saved.rule), level))
        }


def _follow_again(db: Database, followed: _Followed) -> None:
    """Ids begin anew, so a rule goes to the group that holds the most of its old one's articles."""
    for saved in alerts.rules(db):
        heirs: dict[str, Any] = {}
        with consulting(db) as catalogue:
            for level in _LEVELS:
                if (saved.id, level) in followed:
                    held = articles.at(catalogue.view, followed[saved.id, level])
                    homes = Counter(filter(None, (getattr(one, level) for one in held)))
                    heirs[level] = max(homes, key=homes.__getitem__, default=None)
        if not all(heirs.values()):
            raise InputError(
                f"Rule {saved.id} ({saved.rule}) would have nothing left to follow, so nothing was changed. "
                f"Run `newshive alerts remove {saved.id}` first."
            )
        alerts.change_rule(db, replace(saved.rule, **heirs))
