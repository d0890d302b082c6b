"""Queries about stories and topics."""

from itertools import pairwise
from typing import NamedTuple

from newshive.moments import DAY, UNDATED
from newshive.store.database import Database
from newshive.store.selection import Selection

_YEAR = 366 * DAY


class Members(NamedTuple):
    """A group's articles, as a column for each field."""

    positions: tuple[int, ...]
    times: tuple[int | None, ...]
    reports: tuple[int, ...]
    sources: tuple[str | None, ...]
    stories: tuple[int, ...]


def span(db: Database) -> tuple[int | None, int | None]:
    """The first time of any article, and the end of the stream, which a date far ahead does not move."""
    # The clock waits for later articles to bear a date out, so a thin stream goes on past it at its own pace.
    clock = db.meta("clock")
    passed = _times(db, "time <= ? ORDER BY time DESC LIMIT 12", clock)
    stride = max((later - time for later, time in pairwise(passed)), default=_YEAR)
    end = passed[0] if passed else None
    for time in _times(db, "time > ? ORDER BY time LIMIT 1000", UNDATED if clock is None else clock):
        if end is not None and time - end > max(DAY, 3 * stride):
            break
        end = time
    return db.value("SELECT min(time) FROM placements"), end


def earliest(db: Database, since: int | None, end: int | None) -> int | None:
    """When the stream began, or resumed after `since`. A few stray old dates are passed over."""
    if end is None or not (
        times := _times(db, "time BETWEEN ? AND ? ORDER BY time LIMIT 50", since or UNDATED, end)
    ):
        return None
    breaks = [later for time, later in pairwise(times) if later - time > max(3 * _YEAR, 10 * (end - later))]
    return max([times[0], *breaks])


def _times(db: Database, condition: str, *bounds: int | None) -> list[int]:
    return [time for (time,) in db.sql.execute(f"SELECT time FROM placements WHERE {condition}", bounds)]


def top_stories(db: Database, selection: Selection, limit: int | None) -> list[int]:
    return _ranked(db, "story", f"({_coverage(selection)})", selection, limit)


def top_topics(db: Database, selection: Selection, limit: int | None) -> list[int]:
    topics = f"""(SELECT topic,
        sum(reports) AS reports, sum(originals) AS originals, sum(articles) AS articles
        FROM ({_coverage(selection)}) JOIN filings USING (story) WHERE topic > 0 GROUP BY topic)"""
    return _ranked(db, "topic", topics, selection, limit)


def _coverage(selection: Selection) -> str:
    # The plus keeps SQLite on the index of times, so that the cost follows the window and not the archive.
    by = "story" if selection.since is None or selection.topic else "+story"
    return f"""SELECT story, sum(report) AS reports, sum(original = 0) AS originals, count(*) AS articles
        FROM placements WHERE {selection.where} GROUP BY {by} HAVING story > 0"""


def _ranked(db: Database, level: str, groups: str, selection: Selection, limit: int | None) -> list[int]:
    # Where most articles are routine, the rest are of the same kind and came before it was known as such.
    query = f"""SELECT {level} FROM {groups}
        ORDER BY 3 * reports >= originals DESC, reports DESC, articles DESC, {level} DESC LIMIT :limit"""
    parameters = selection.parameters | {"limit": -1 if limit is None else limit}
    return [group for (group,) in db.sql.execute(query, parameters)]


def members(db: Database, selection: Selection) -> Members:
    query = f"""SELECT position, time, report, source, story FROM placements INDEXED BY placements_by_story
        WHERE {selection.where}"""
    rows = db.sql.execute(query, selection.parameters).fetchall()
    return Members(*zip(*rows, strict=True)) if rows else Members((), (), (), (), ())


def growth(db: Database, first_position: int) -> list[tuple[int, int, int]]:
    """The stories with articles from that position on, largest first, with their reports before and now."""
    query = """SELECT story, sum(position < :first), count(*) FROM placements
        WHERE report AND story IN (SELECT story FROM placements WHERE position >= :first)
        GROUP BY story ORDER BY count(*) DESC, story"""
    return db.sql.execute(query, {"first": first_position}).fetchall()


def topic_of(db: Database, story: int) -> int:
    return db.value("SELECT topic FROM filings WHERE story = ?", story) or 0
