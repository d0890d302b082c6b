"""Queries about articles."""

import json
from collections.abc import Iterable, Iterator

from newshive.ids import article_key, story_id, topic_id
from newshive.moments import to_datetime
from newshive.records import Article
from newshive.script import headline
from newshive.store.selection import WHOLE, Page, Selection
from newshive.store.view import View


def selected(view: View, selection: Selection, page: Page = WHOLE) -> Iterator[Article]:
    """In the order of the log."""
    chosen = f"SELECT position FROM {view.placements('position', selection)} ORDER BY position {page.sql}"
    query = f"{_select(view)} WHERE position IN ({chosen}) ORDER BY position"
    return _articles(view.db.sql.execute(query, selection.parameters))


def at(view: View, positions: Iterable[int]) -> list[Article]:
    """In the order given, without those that are not known."""
    query = f"{_select(view)} WHERE position = ? AND {view.known}"
    return [article for at in positions for article in _articles(view.db.sql.execute(query, (at,)))]


def headlines(view: View, positions: Iterable[int]) -> list[str]:
    """In the order of the log."""
    return [
        headline(*parts)
        for parts in _parts(view, "title, iif(title = '', substr(text, 1, 400), '')", positions)
    ]


def openings(view: View, positions: Iterable[int]) -> list[str]:
    """Each article's title and the start of its text."""
    return [opening for (opening,) in _parts(view, "title || char(10) || substr(text, 1, 1500)", positions)]


def decision(view: View, position: int) -> tuple[int, int, int, int, float, int, float]:
    query = f"""SELECT {view.story_of()}, placed, original, report, score, runner_up, runner_up_score
        FROM placements WHERE position = ?"""
    row: tuple[int, int, int, int, float, int, float] = view.db.sql.execute(query, (position,)).fetchone()
    return row


def _parts(view: View, columns: str, positions: Iterable[int]) -> Iterable[tuple[str, ...]]:
    query = f"""SELECT {columns} FROM {view.latest}
        WHERE position IN (SELECT value FROM json_each(?)) ORDER BY position"""
    return view.db.sql.execute(query, (json.dumps(list(positions)),))


def _select(view: View) -> str:
    story = view.story_of()
    return f"""SELECT position, id, url, placements.source, title, text, published,
        {story}, {view.topic_of(story)}, original, extra
        FROM placements CROSS JOIN {view.latest} USING (position)"""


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
