"""What alerts ask of the articles that have been logged."""

import json
from collections.abc import Iterable

from newshive.moments import DAY, HOUR, LATE
from newshive.store.database import Database
from newshive.store.selection import Selection
from newshive.store.view import View

Arrivals = dict[int, int]
"""When each article arrived, by its position."""

_LATEST_MEANT = f"(published + iif(published % {DAY}, 0, {DAY}))"
"""`moments.latest_meant`, in SQL."""
_LISTED_FRESH = f"NOT backfill AND ifnull({_LATEST_MEANT}, seen) >= seen - {LATE}"


def live(db: Database, first_position: int, now: int) -> Arrivals:
    """From that position on, those that were news on arrival, and neither a backfill nor an archive."""
    query = f"""SELECT position, ?2 FROM articles WHERE position >= ?1 AND iif(
        seen IS NULL, {_LATEST_MEANT} >= ?2 - {LATE} AND published <= ?2 + {HOUR}, {_LISTED_FRESH})"""
    return dict(db.sql.execute(query, (first_position, now)))


def any_undated(db: Database, first_position: int) -> bool:
    query = "SELECT 1 FROM articles WHERE position >= ? AND seen IS NULL AND published IS NULL LIMIT 1"
    return bool(db.value(query, first_position))


def past(view: View, period: Selection) -> Arrivals:
    """Those that would have been live, had an archive's each come at its date."""
    query = f"""SELECT position, ifnull(seen, published)
        FROM {view.placements("position", period)} CROSS JOIN articles USING (position)
        WHERE iif(seen IS NULL, published IS NOT NULL, {_LISTED_FRESH})"""
    return dict(view.db.sql.execute(query, period.parameters))


def passing(
    view: View, positions: Iterable[int], selection: Selection, condition: str = "1"
) -> dict[int, int]:
    """Those that are selected, in order, with the story of each."""
    query = f"""SELECT position, {view.story_of()}
        FROM json_each(:among) CROSS JOIN placements ON position = value
        WHERE {view.where(selection, view.story_of())} AND {condition} ORDER BY position"""
    return dict(view.db.sql.execute(query, selection.parameters | {"among": json.dumps(list(positions))}))


def reports(view: View, story: int) -> list[tuple[int, int | None, bool]]:
    """In the order of the log: each one's position, its time, and whether it came in a backfill."""
    chosen = Selection(story=story)
    query = f"""SELECT position, time, backfill
        FROM {view.placements("position, time", chosen, "report")} CROSS JOIN articles USING (position)
        ORDER BY position"""
    return view.db.sql.execute(query, chosen.parameters).fetchall()


def bursts_raised_by(db: Database, positions: Iterable[int]) -> list[int]:
    query = "SELECT id FROM bursts WHERE position IN (SELECT value FROM json_each(?)) ORDER BY id"
    return [id for (id,) in db.sql.execute(query, (json.dumps(list(positions)),))]
