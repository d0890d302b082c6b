"""Corrections as entries in the log. They name articles, since a rebuild numbers the groups anew."""

import json
from dataclasses import asdict, dataclass, field

import orjson

from newshive.records import CorrectionKind
from newshive.store import log
from newshive.store.cut import Cut
from newshive.store.database import Database

OWN_STORIES = 900_000_000
"""A story that a correction began has this number plus the correction's. No organiser counts so far."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Order:
    """What was asked for.

    A list of positions stands for the organiser's story or topic that holds most of them, so it means the
    same whichever other corrections are in force. A story that a correction began is listed as its number.
    """

    kind: CorrectionKind
    level: str
    description: str
    target: list[int] = field(default_factory=list)
    """What is renamed or muted, or takes the others in. Empty for a move to a new story."""
    merged: list[list[int]] = field(default_factory=list)
    moved: list[int] = field(default_factory=list)
    name: str | None = None

    @property
    def sides(self) -> list[list[int]]:
        return [self.target, *self.merged]

    @property
    def needs(self) -> set[int]:
        """The corrections that began the stories which this one is about."""
        return {story - OWN_STORIES for story in map(own_story, self.sides) if story}


def own_story(side: list[int]) -> int:
    """The story that a correction began, if that is what this side of an order names, or else 0."""
    return side[0] if side and side[0] > OWN_STORIES else 0


@dataclass(slots=True)
class Entry:
    number: int
    """Counted among the corrections, from 1."""
    position: int
    time: int
    order: Order
    undone: bool = False


def append(db: Database, order: Order, now: int) -> None:
    """The caller holds the transaction."""
    _append(db, {name: value for name, value in asdict(order).items() if value}, now)


def undo(db: Database, number: int, now: int) -> None:
    _append(db, {"undoes": number}, now)


def known(db: Database, cut: Cut | None) -> list[Entry]:
    """Oldest first."""
    query = """SELECT position, time, detail FROM entries
        WHERE kind = 'correction' AND (?1 IS NULL OR number <= ?1) ORDER BY number"""
    entries: list[Entry] = []
    for position, time, text in db.sql.execute(query, (cut and cut.entry,)):
        if undone := (detail := orjson.loads(text)).get("undoes"):
            entries[undone - 1].undone = True
        else:
            entries.append(Entry(len(entries) + 1, position, time, Order(**detail)))
    return entries


def _append(db: Database, detail: dict[str, object], now: int) -> None:
    db.sql.execute(
        "INSERT INTO entries (position, kind, time, detail) VALUES (?, 'correction', ?, ?)",
        (log.last_position(db), now, json.dumps(detail, separators=(",", ":"))),
    )
