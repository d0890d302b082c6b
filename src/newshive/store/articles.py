"""Queries about articles."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from newshive.ids import article_key, story_id, topic_id
from newshive.moments import to_datetime
from newshive.profiles import Citation
from newshive.records import Article
from newshive.script import headline
from newshive.store.selection import WHOLE, Page, Selection
from newshive.store.view import View
from newshive.wording import clickable

_HEADLINE = "title, iif(title = '', substr(text, 1, 400), '')"
_HEADLINES_KEPT = 30_000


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
    known, asked = view.recall("headlines", lambda: _known_headlines(view)), sorted(positions)
    if len(known) > _HEADLINES_KEPT:
        known.clear()
    if missing := [position for position in asked if position not in known]:
        for position, title, text in _parts(view, f"position, {_HEADLINE}", missing):
            known[position] = headline(title, text)
    return [known[position] for position in asked if position in known]


def _known_headlines(view: View) -> dict[int, str]:
    """The past shares those of the present, unless some were revised in between."""
    query = "SELECT 1 FROM entries WHERE number > ? AND +kind = 'revision'"
    return {} if view.cut and view.db.value(query, view.cut.entry) else view.memory.headlines


def openings(view: View, positions: Iterable[int]) -> list[str]:
    """Each article's title and the start of its text."""
    opening = "replace(title, char(10), ' ') || char(10) || substr(text, 1, 1500)"
    return [text for _, text in _parts(view, f"position, {opening}", positions)]


def cited(view: View, positions: Iterable[int]) -> dict[int, Citation]:
    rows = _parts(view, f"position, {_HEADLINE}, url, source, published", positions)
    return {
        position: Citation(
            article_key(position),
            headline(title, text),
            clickable(url),
            source,
            None if published is None else to_datetime(published),
        )
        for position, title, text, url, source, published in rows
    }


def originals(view: View, positions: Iterable[int]) -> dict[int, int]:
    """What each reprint among these copies."""
    return dict(_rows(view, "position, original", "placements", positions, "original > 0"))


def runners_up(view: View, positions: Iterable[int]) -> list[int]:
    return [
        story for _, story in _rows(view, "position, runner_up", "placements", positions, "runner_up > 0")
    ]


def decision(view: View, position: int) -> tuple[int, int, int, int, float, int, float]:
    query = f"""SELECT {view.story_of()}, placed, original, report, score, runner_up, runner_up_score
        FROM placements WHERE position = ?"""
    row: tuple[int, int, int, int, float, int, float] = view.db.sql.execute(query, (position,)).fetchone()
    return row


def _parts(view: View, columns: str, positions: Iterable[int]) -> list[Any]:
    return _rows(view, columns, view.latest, positions)


def _rows(view: View, columns: str, table: str, positions: Iterable[int], condition: str = "1") -> list[Any]:
    """In the order of the log. The first column must be the position."""
    rows = f"json_each(:positions) AS asked CROSS JOIN {table} ON position = asked.value WHERE {condition}"
    return sorted(view.db.rows(columns, rows, {"positions": json.dumps(list(positions))}))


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
