"""Channels, rules and the outbox. The caller holds the transaction."""

import json
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from newshive.alerting import Occasion, Rule
from newshive.store.database import Database
from newshive.store.log import last_position
from newshive.store.table import Table

NEVER = 2**62
"""When an alert that was given up is due."""


class Saved(NamedTuple):
    id: int
    rule: Rule
    position: int
    """Of the last article that was logged before it."""
    digested: int
    """When its last digest was made, or else when it was saved."""


class Health(NamedTuple):
    waiting: int
    given_up: int
    last_sent: int | None
    error: str | None
    """Of the latest attempt, unless that was given up, which shows that the channel works."""


@dataclass(slots=True, kw_only=True)
class Letter:
    """An alert in the outbox."""

    id: int | None = None
    key: str
    kind: Occasion
    subject: str | None = None
    article: int | None = None
    """The position of the article that raised it."""
    time: int
    title: str
    body: str
    rule: int | None = None
    other_rules: list[int] = field(default_factory=list)
    """Those that matched it too, one of which takes it over if its rule is removed."""
    channel: str = ""
    digest: int = 0
    """The rule whose digest it belongs to, or 0."""
    due: int = 0
    scheduled: int = 0
    """The clock's reading when `due` was set. A clock that shows less has been set back."""
    attempts: int = 0
    refusals: int = 0
    """How often it was refused when it went alone."""
    sent: int | None = None
    error: str | None = None


_OUTBOX = Table("outbox", Letter, ("other_rules",))
_WAITING, _GIVEN_UP = f"sent IS NULL AND due < {NEVER}", f"sent IS NULL AND due = {NEVER}"
save = _OUTBOX.save


def connect(db: Database, name: str, service: str, url: str) -> None:
    db.sql.execute("REPLACE INTO channels VALUES (?, ?, ?)", (name, service, url))
    # A mended address need not wait out the back-off of the old one.
    db.sql.execute(f"UPDATE outbox SET due = 0 WHERE channel = ? AND {_WAITING} AND attempts", (name,))


def disconnect(db: Database, name: str) -> None:
    db.sql.execute("DELETE FROM channels WHERE name = ?", (name,))
    db.sql.execute("DELETE FROM outbox WHERE channel = ?", (name,))


def services(db: Database) -> dict[str, str]:
    """By the channel's name."""
    return dict(db.sql.execute("SELECT name, service FROM channels ORDER BY name"))


def address(db: Database, channel: str) -> str:
    return str(db.value("SELECT url FROM channels WHERE name = ?", channel))


def health(db: Database, channel: str) -> Health:
    query = f"""SELECT count(*) FILTER (WHERE {_WAITING}), count(*) FILTER (WHERE {_GIVEN_UP}), max(sent), (
            SELECT iif({_GIVEN_UP}, NULL, error) FROM outbox
            WHERE channel = ?1 AND (error IS NOT NULL OR sent) ORDER BY scheduled DESC, id DESC LIMIT 1
        ) FROM outbox WHERE channel = ?1"""
    return Health(*db.sql.execute(query, (channel,)).fetchone())


def rules(db: Database) -> list[Saved]:
    rows = db.sql.execute("SELECT id, terms, position, digested FROM rules ORDER BY id")
    return [Saved(id, Rule(**json.loads(terms) | {"id": id}), *rest) for id, terms, *rest in rows]


def add_rule(db: Database, rule: Rule, now: int) -> None:
    db.sql.execute("INSERT INTO rules VALUES (NULL, ?, ?, ?)", (_terms(rule), last_position(db), now))


def change_rule(db: Database, rule: Rule) -> None:
    db.sql.execute("UPDATE rules SET terms = ? WHERE id = ?", (_terms(rule), rule.id))


def remove_rule(db: Database, id: int) -> None:
    db.sql.execute("DELETE FROM rules WHERE id = ?", (id,))
    db.sql.execute("DELETE FROM outbox WHERE rule = ? AND sent IS NULL", (id,))


def shared_by(db: Database, rule: int) -> list[Letter]:
    """That rule's waiting alerts which other rules matched too."""
    return _OUTBOX.where(db, f"{_WAITING} AND rule = ? AND other_rules != '[]'", rule)


def note_digest(db: Database, id: int, time: int) -> None:
    db.sql.execute("UPDATE rules SET digested = ? WHERE id = ?", (time, id))


def _terms(rule: Rule) -> str:
    return json.dumps(asdict(rule) | {"id": None})


def post(db: Database, letter: Letter) -> None:
    """Adds it, unless its channel has been told of that event, or of that story under any id."""
    query = """SELECT id FROM outbox WHERE channel = :channel AND digest = :digest AND key = :key
        UNION ALL SELECT id FROM outbox
        WHERE :kind = 'story' AND kind = 'story' AND channel = :channel AND digest = :digest AND article IN (
            SELECT position FROM placements
            WHERE story = (SELECT story FROM placements WHERE position = :article)
        )"""
    if not (found := db.sql.execute(query, asdict(letter)).fetchall()):
        save(db, letter)
    elif letter.rule and (waiting := _OUTBOX.one(db, "id = ? AND sent IS NULL", *found[0])):
        waiting.other_rules = sorted({*waiting.other_rules, letter.rule} - {waiting.rule or 0})
        save(db, waiting)


def update(db: Database, letter: Letter) -> None:
    """One that was withdrawn meanwhile stays so."""
    query = """UPDATE outbox SET due = :due, scheduled = :scheduled, attempts = :attempts, sent = :sent,
        refusals = :refusals, error = :error WHERE id = :id AND sent IS NULL"""
    db.sql.execute(query, asdict(letter))


def due(db: Database, channel: str, now: int, limit: int = -1) -> list[Letter]:
    condition = f"{_WAITING} AND channel = ?1 AND (due <= ?2 OR scheduled > ?2 + 60)"
    return _OUTBOX.where(
        db, f"{condition} ORDER BY digest, kind != 'digest', id LIMIT ?3", channel, now, limit
    )


def hasten(db: Database) -> None:
    """Ends the back-off of all that have been tried."""
    db.sql.execute(f"UPDATE outbox SET due = 0 WHERE {_WAITING} AND attempts")


def revive(db: Database) -> None:
    """Those that were given up begin anew."""
    db.sql.execute(f"UPDATE outbox SET due = 0, attempts = 1, refusals = 0 WHERE {_GIVEN_UP}")


def latest(db: Database, unsent: bool, limit: int | None) -> list[Letter]:
    """Those that wait come first, and then those that were given up."""
    order = f"sent IS NOT NULL, {_GIVEN_UP}, id DESC"
    query = f"{'sent IS NULL' if unsent else '1'} ORDER BY {order} LIMIT ?"
    return _OUTBOX.where(db, query, -1 if limit is None else limit)


def forget_settled(db: Database, before: int) -> None:
    db.sql.execute(f"DELETE FROM outbox WHERE sent < ?1 OR ({_GIVEN_UP} AND scheduled < ?1)", (before,))
