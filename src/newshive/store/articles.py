"""Queries about articles."""

import json
from collections.abc import Iterable, Iterator

from newshive.ids import article_key, story_id, topic_id
from newshive.moments import to_datetime
from newshive.records import Article
from newshive.script import headline
from newshive.store.database import Database
from newshive.store.selection import Selection

_SELECT = """SELECT position, id, url, latest.source, title, text, published, story, topic, original, extra
    FROM placements CROSS JOIN latest USING (position) LEFT JOIN filings USING (story)"""


def selected(db: Database, selection: Selection, limit: int | None = None) -> Iterator[Article]:
    """In the order of the log."""
    query = f"{_SELECT} WHERE {selection.where} ORDER BY position LIMIT {-1 if limit is None else int(limit)}"
    return _articles(db.sql.execute(query, selection.parameters))


def at(db: Database, positions: Iterable[int]) -> list[Article]:
    query = f"{_SELECT} WHERE position = ?"
    return [article for position in positions for article in _articles(db.sql.execute(query, (position,)))]


def headlines(db: Database, positions: Iterable[int]) -> list[str]:
    query = """SELECT title, iif(title = '', substr(text, 1, 400), '') FROM latest
        WHERE position IN (SELECT value FROM json_each(?)) ORDER BY position"""
    return [headline(*parts) for parts in db.sql.execute(query, (json.dumps(list(positions)),))]


def openings(db: Database, positions: Iterable[int]) -> list[str]:
    """Each article's title and the start of its text."""
    query = """SELECT title || char(10) || substr(text, 1, 1500) FROM latest
        WHERE position IN (SELECT value FROM json_each(?)) ORDER BY position"""
    return [opening for (opening,) in db.sql.execute(query, (json.dumps(list(positions)),))]


def decision(db: Database, position: int) -> tuple[int, int, int, int, float, int, float]:
    query = """SELECT story, placed, original, report, score, runner_up, runner_up_score
        FROM placements WHERE position = ?"""
    row: tuple[int, int, int, int, float, int, float] = db.sql.execute(query, (position,)).fetchone()
    return row


def _articles(
    rows: Iterable[tuple[int, str, str, str, str, str, int | None, int, int, int, str]],
) -> Iterator[Article]:
    for position, own_id, url, source, title, text, published, story, topic, original, extra in rows:
        yield Article(
            article_key(position),
            own_id,
            url,
            source,
            title,
            text,
            None if published is None else to_datetime(published),
            story_id(story) if story else None,
            topic_id(topic) if topic else None,
            article_key(original) if original else None,
            json.loads(extra) if extra else {},
        )
