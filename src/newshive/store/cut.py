"""Finds how far the log had come at a moment."""

from bisect import bisect_right
from typing import NamedTuple

from newshive.moments import UNDATED
from newshive.store.database import Database


class Cut(NamedTuple):
    """The last article and the last entry that are known."""

    position: int
    entry: int


def clock(db: Database, position: int) -> int | None:
    """The stream's clock once this article was seen."""
    time: int | None = db.value("SELECT clock FROM placements WHERE position = ?", position)
    return time


def at_time(db: Database, second: int, last_position: int) -> Cut:
    """An archive's article is known from its date on, and a collected one from when it was first seen."""

    def reading(position: int) -> int:
        return UNDATED if (time := clock(db, position)) is None else time

    # The clock lags until later articles bear a date out, and those that wait for it are not known yet.
    query = """SELECT position FROM placements JOIN articles USING (position)
        WHERE position <= ? AND (seen IS NOT NULL OR time IS NULL OR time <= ?)
        ORDER BY position DESC LIMIT 1"""
    reached = bisect_right(range(1, last_position + 1), second, key=reading)
    return at_article(db, db.value(query, reached, second) or 0, second)


def at_article(db: Database, position: int, second: int = UNDATED, entry: int = 0) -> Cut:
    """Of the entries that follow this article, those up to `second` or to the number `entry` are known."""
    query = """SELECT number FROM entries
        WHERE position < ?1 OR (position = ?1 AND (time <= ?2 OR number <= ?3))
        ORDER BY number DESC LIMIT 1"""
    return Cut(position, db.value(query, position, second, entry) or 0)


def entry_after(db: Database, position: int, known: Cut | None) -> int:
    """The last entry that is known, if it follows this article, or else 0."""
    query = """SELECT iif(position = ?1, number, 0) FROM entries
        WHERE ?2 IS NULL OR number <= ?2 ORDER BY number DESC LIMIT 1"""
    return db.value(query, position, known and known.entry) or 0
