"""Queries about bursts."""

import json
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from newshive.raised import Raised
from newshive.store import lineage
from newshive.store.selection import Page, Selection
from newshive.store.view import View, listed

_COLUMNS = "id, position, local, detected, bursts.story, topic, expected, articles"


class Stored(NamedTuple):
    id: int
    burst: Raised


def selected(view: View, selection: Selection, local: bool | None, largest: bool, page: Page) -> list[Stored]:
    """Newest first, or by their reports. A burst is muted if the article that raised it is."""
    later = f"SELECT count(*) FROM sequels WHERE sequels.raiser = bursts.position AND {view.known}"
    query = f"""SELECT {_COLUMNS} FROM bursts JOIN placements AS raiser USING (position)
        WHERE {"1" if selection.since is None else "detected >= :since"} AND {view.known}
            AND (:until IS NULL OR detected <= :until) AND (:local IS NULL OR local = :local)
            AND {view.audible(selection, view.story_of("raiser"))}
            AND EXISTS ({_grounds(view, replace(selection, muted=True))})
        ORDER BY {f"json_array_length(articles) + ({later}) DESC," if largest else ""} id DESC {page.sql}"""
    return [_stored(*row) for row in view.db.sql.execute(query, selection.parameters | {"local": local})]


def grounds(view: View, id: int, selection: Selection) -> list[int]:
    """The positions of those of a burst's articles for which it is selected."""
    query = (
        f"SELECT (SELECT json_group_array(at) FROM ({_grounds(view, selection)})) FROM bursts WHERE id = :id"
    )
    found: list[int] = json.loads(view.db.sql.execute(query, selection.parameters | {"id": id}).fetchone()[0])
    return found


def _grounds(view: View, selection: Selection) -> str:
    """A query for the selected articles of a row of `bursts`.

    All count as in the story and topic that it is labelled with, since they may not have been filed yet.
    """
    story = view.story_of()
    tests = [view.where(Selection(source=selection.source), story), view.audible(selection, story)]
    for level, group in (("story", selection.story), ("topic", selection.topic)):
        if group is not None:
            labels = view.recall(("merged", level, group), partial(lineage.merged_into, view, level, group))
            inside = view.where(Selection.of(level, group), story)
            tests.append(f"(bursts.{level} IN ({listed(labels)}) OR {inside})")
    return f"""SELECT value AS at FROM json_each(bursts.articles)
        CROSS JOIN placements ON placements.position = value WHERE {" AND ".join(tests)}"""


def raised_from(view: View, position: int) -> list[Stored]:
    """By the article at that position and later ones."""
    return _oldest_first(view, "position >= ?", position)


def raised_between(view: View, since: int, until: int) -> list[Stored]:
    return _oldest_first(view, "detected BETWEEN ? AND ?", since, until)


def numbered(view: View, ids: range) -> list[Stored]:
    return _oldest_first(view, "id >= ? AND id < ?", ids.start, ids.stop)


def _oldest_first(view: View, condition: str, *parameters: int) -> list[Stored]:
    query = f"SELECT {_COLUMNS} FROM bursts WHERE {condition} AND {view.known} ORDER BY id"
    return [_stored(*row) for row in view.db.sql.execute(query, parameters)]


def times(view: View, burst: Raised) -> tuple[list[int], int | None]:
    """Those of all its dated reports in order, and the first of those that it was raised on."""
    dated = f"CROSS JOIN placements USING (position) WHERE time IS NOT NULL AND {view.known}"
    cited = f"(SELECT value AS position FROM json_each(:cited)) {dated}"
    (observed,) = view.db.columns("time", cited, {"cited": json.dumps(burst.articles)})
    (later,) = view.db.columns("time", f"sequels {dated} AND raiser = :at", {"at": burst.position})
    return sorted(observed + later), min(observed, default=None)


def placed_in_story(view: View, burst: Raised) -> list[int]:
    """Those of its articles that joined its story on arrival."""
    query = "SELECT value FROM json_each(?) CROSS JOIN placements ON position = value WHERE placed = ?"
    return [at for (at,) in view.db.sql.execute(query, (json.dumps(burst.articles), burst.story))]


def learning(view: View) -> bool:
    return not 0 < (view.db.meta("learned") or 0) <= view.position


def _stored(
    number: int, position: int, local: int, detected: int, story: int, topic: int, expected: float, cited: str
) -> Stored:
    return Stored(number, Raised(position, bool(local), detected, story, topic, expected, json.loads(cited)))
