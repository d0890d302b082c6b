"""The one saved copy of the working set."""

from collections.abc import Iterable, Iterator

from newshive.store.database import Database


def save(db: Database, version: str, position: int, parts: Iterable[tuple[str, bytes]]) -> None:
    db.sql.execute("DELETE FROM snapshot")
    db.sql.executemany("INSERT INTO snapshot VALUES (?, ?)", parts)
    db.set_meta("snapshot_version", version)
    db.set_meta("snapshot_position", position)


def saved(db: Database) -> tuple[str | None, int]:
    """The version that made it, if there is one, and the last position that it covers."""
    return db.meta("snapshot_version"), db.meta("snapshot_position") or 0


def parts(db: Database) -> Iterator[tuple[str, bytes]]:
    return db.sql.execute("SELECT name, bytes FROM snapshot")
