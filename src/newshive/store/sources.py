"""The sources, which any process may change, and the pauses that their hosts have asked for."""

from dataclasses import dataclass, field

from newshive.following import Kind
from newshive.store.database import Database
from newshive.store.table import Table

Versions = dict[str, list[str | None]]
"""For each document of a source, by address: its ETag, its Last-Modified and a hash of its body."""


@dataclass(slots=True, kw_only=True)
class Followed:
    id: int
    url: str
    kind: Kind
    title: str
    typed: str | None = None
    """The address that the user typed to add it. Only that origin may be private."""
    timezone: str = "UTC"
    pages: bool = True
    due: int = 0
    versions: Versions = field(default_factory=dict)
    items: int = 0
    """How many it has published since `items_since`."""
    items_since: int | None = None
    last_success: int | None = None
    last_failure: int | None = None
    failures: int = 0
    cause: str | None = None
    error: str | None = None


_TABLE = Table("sources", Followed, ("versions",))
save = _TABLE.save


def every(db: Database) -> list[Followed]:
    return _TABLE.where(db, "1 ORDER BY id")


def numbered(db: Database, number: int) -> Followed | None:
    return _TABLE.one(db, "id = ?", number)


def at(db: Database, url: str) -> Followed | None:
    return _TABLE.one(db, "url = ?", url)


def next_id(db: Database) -> int:
    """No id is used twice, since a poll of a removed source may still be under way."""
    return (db.value("SELECT seq FROM sqlite_sequence WHERE name = 'sources'") or 0) + 1


def due(db: Database, now: int | None) -> list[tuple[int, str]]:
    """Ids and addresses, with None for all. Failing ones come last, and take turns to be first of those."""
    query = """SELECT id, url FROM sources WHERE due <= ifnull(?, due)
        ORDER BY failures > 0, iif(failures, random(), due)"""
    return db.sql.execute(query, (now,)).fetchall()


def typed(db: Database) -> list[str]:
    return [url for (url,) in db.sql.execute("SELECT DISTINCT typed FROM sources WHERE typed IS NOT NULL")]


def counts(db: Database) -> tuple[int, int]:
    """How many there are, and how many of them are failing."""
    total, failing = db.sql.execute("SELECT count(*), count(nullif(failures, 0)) FROM sources").fetchone()
    return total, failing


def remove(db: Database, number: int) -> None:
    db.sql.execute("DELETE FROM links WHERE source = ? AND article IS NULL", (number,))
    # The rest say which article each address led to. The next source to list one takes it over.
    db.sql.execute("UPDATE links SET rank = -1, due = NULL WHERE source = ?", (number,))
    db.sql.execute("DELETE FROM sources WHERE id = ?", (number,))


def pause(db: Database, origin: str, until: int) -> None:
    db.sql.execute("REPLACE INTO pauses VALUES (?, ?)", (origin, until))


def pauses(db: Database, now: int) -> list[tuple[str, int]]:
    return db.sql.execute("SELECT origin, until FROM pauses WHERE until > ?", (now,)).fetchall()
