"""Edits to fetched articles. Each is appended to the log, and the article's own row stays for a replay."""

import json
from collections.abc import Mapping
from typing import Any

from newshive.store import log, search
from newshive.store.database import Database

REVISABLE = ("title", "text", "published")


def shown(db: Database, position: int) -> dict[str, Any]:
    query = f"SELECT {', '.join(REVISABLE)} FROM latest WHERE position = ?"
    return dict(zip(REVISABLE, db.sql.execute(query, (position,)).fetchone(), strict=True))


def revise(db: Database, position: int, edits: Mapping[str, Any], now: int) -> bool:
    """Returns whether anything changed. The caller holds the transaction."""
    before = shown(db, position)
    after = {name: edits.get(name) or before[name] for name in REVISABLE}
    if after == before:
        return False
    # SQLite's JSON functions end a string at a NUL.
    detail = {
        name: value.replace("\0", " ") if isinstance(value, str) else value for name, value in after.items()
    }
    with search.reindexing(db, position):
        db.sql.execute(
            "INSERT INTO entries (position, kind, time, article, detail) VALUES (?, 'revision', ?, ?, ?)",
            (log.last_position(db), now, position, json.dumps(detail, ensure_ascii=False)),
        )
    return True
