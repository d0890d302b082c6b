"""Queries about bursts."""

import json
from dataclasses import replace
from typing import NamedTuple

from newshive.raised import AFTERMATH, LEAD_UP, Raised
from newshive.store.database import Database
from newshive.store.selection import Selection

_COLUMNS = "id, position, local, detected, bursts.story, topic, expected, articles"
_THAT_DAY = f"""(SELECT sum(report) FROM placements AS near
    WHERE near.story = placements.story
        AND near.time BETWEEN detected - {LEAD_UP} AND detected + {AFTERMATH})"""


class Stored(NamedTuple):
    id: int
    burst: Raised


def selected(
    db: Database, selection: Selection, local: bool | None, largest: bool, limit: int | None
) -> list[Stored]:
    """Newest first, or by the coverage of its day. A burst is selected if any of its articles is."""
    cited = replace(selection, since=None, until=None)
    query = f"""SELECT {_COLUMNS} FROM bursts JOIN placements USING (position)
        WHERE {"1" if selection.since is None else "detected >= :since"}
            AND (:until IS NULL OR detected <= :until) AND (:local IS NULL OR local = :local)
            AND EXISTS (
                SELECT 1 FROM json_each(articles) CROSS JOIN placements ON placements.position = value
                WHERE {cited.where}
            )
        ORDER BY {f"{_THAT_DAY} DESC," if largest else ""} id DESC LIMIT :limit"""
    parameters = selection.parameters | {"local": local, "limit": -1 if limit is None else limit}
    return [_stored(*row) for row in db.sql.execute(query, parameters)]


def numbered(db: Database, ids: range) -> list[Stored]:
    query = f"SELECT {_COLUMNS} FROM bursts WHERE id >= ? AND id < ? ORDER BY id"
    return [_stored(*row) for row in db.sql.execute(query, (ids.start, ids.stop))]


def _stored(
    number: int, position: int, local: int, detected: int, story: int, topic: int, expected: float, cited: str
) -> Stored:
    return Stored(number, Raised(position, bool(local), detected, story, topic, expected, json.loads(cited)))
