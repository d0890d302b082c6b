"""The items that sources have listed, from their first sighting to the last look at their pages."""

from dataclasses import dataclass
from typing import Any

from newshive.store.database import Database
from newshive.store.table import Table

Fields = dict[str, Any]


@dataclass(slots=True, kw_only=True)
class Link:
    key: str
    """Its address as listed or, if it has none, one made from its source's."""
    url: str | None
    source: int
    """Of the sources that list it, the one whose word is taken. It may have been removed since."""
    rank: int
    """That source's claim to it."""
    seen: int
    backfill: bool
    changed: int
    """When it was published or last edited."""
    canonical: str
    """What identifies its article: the page's own address once that is read, and until then the key."""
    article: int | None = None
    ready: bool = False
    """Whether the draft is to be logged now."""
    due: int | None = None
    """When its page is to be fetched next."""
    looked: int | None = None
    etag: str | None = None
    last_modified: str | None = None
    listed: Fields
    """Marks of what the source last said, by which its edits are known."""
    read: Fields | None = None
    """The same for its page. Empty if the article came by another link, and None if no page is behind it."""
    draft: Fields | None = None
    """The article, until it is in the log."""


_TABLE = Table("links", Link, ("listed", "read", "draft"))
_WAITING = "due IS NOT NULL AND article IS NULL AND looked IS NULL AND NOT ready"
save = _TABLE.save


def keyed(db: Database, key: str) -> Link | None:
    return _TABLE.one(db, "key = ?", key)


def ready(db: Database) -> list[Link]:
    return _TABLE.where(db, "ready")


def logged_as(db: Database, canonical: str) -> Link | None:
    return _TABLE.one(db, "canonical = ? AND article IS NOT NULL ORDER BY due IS NULL", canonical)


def read_as(db: Database, canonical: str) -> Link | None:
    return _TABLE.one(db, "canonical = ? AND read IS NOT NULL LIMIT 1", canonical)


def claiming(db: Database, canonical: str) -> list[Link]:
    return _TABLE.where(db, "canonical = ?", canonical)


def due(db: Database, now: int) -> list[str]:
    """New items first, then a backfill from its oldest on, then revisits."""
    query = "SELECT key FROM links WHERE due <= ? ORDER BY looked IS NOT NULL, backfill, changed"
    return [key for (key,) in db.sql.execute(query, (now,))]


def waiting(db: Database) -> int:
    return int(db.value(f"SELECT count(*) FROM links WHERE {_WAITING}"))


def stop_waiting(db: Database, seen_before: int) -> None:
    """Have new items logged as they were listed. Their pages are still fetched."""
    db.sql.execute(
        f"UPDATE links SET ready = 1 WHERE {_WAITING} AND NOT backfill AND seen < ?", (seen_before,)
    )


def rename(db: Database, old: str, new: str) -> None:
    """Follow a source that has moved, in the keys that were made from its address."""
    query = "UPDATE OR IGNORE links SET key = ? || substr(key, ?) WHERE key >= ? AND key < ?"
    db.sql.execute(query, (new, len(old) + 1, f"{old}#", f"{old}$"))  # `$` sorts just after `#`.


def forget_all(db: Database) -> None:
    db.sql.execute("DELETE FROM links")
