"""Records an organiser's changes, and applies them to the placements and filings."""

import json
from collections.abc import Sequence

from newshive.changes import ARTICLE_MOVED, STORY_FILED, STORY_MERGED, TOPIC_MERGED
from newshive.store.bulk import insert_rows
from newshive.store.database import Database

# OR FAIL is explained in `bulk`.
_PUT = "UPDATE OR FAIL placements SET story = ? WHERE"


def carry_out(db: Database, changes: Sequence[Sequence[int]]) -> None:
    """The caller holds the transaction."""
    insert_rows(db, "changes", ("position", "kind", "subject", "other"), changes)
    # Most changes are filings, which are written together. None stands for a story that is gone.
    filed: dict[int, int | None] = {}
    for position, kind, subject, other in changes:
        if kind == STORY_FILED:
            filed[subject] = other
        elif kind == STORY_MERGED:
            filed[subject] = None
            db.sql.execute(f"{_PUT} story = ?", (other, subject))
        elif kind == TOPIC_MERGED:
            _write_out(db, filed)
            db.sql.execute("UPDATE OR FAIL filings SET topic = ? WHERE topic = ?", (other, subject))
        elif kind == ARTICLE_MOVED:
            db.sql.execute(f"{_PUT} position = ?", (other, subject))
            reprints = "original = ? AND original > 0 AND +position <= ?"
            db.sql.execute(f"{_PUT} {reprints}", (other, subject, position))
    _write_out(db, filed)


def _write_out(db: Database, filed: dict[int, int | None]) -> None:
    if filed:
        given = (json.dumps(filed),)
        outcomes = "SELECT CAST(key AS INTEGER) AS story, value FROM json_each(?)"
        db.sql.execute(f"REPLACE INTO filings {outcomes} WHERE value IS NOT NULL", given)
        gone = f"SELECT story FROM ({outcomes} WHERE value IS NULL)"
        db.sql.execute(f"DELETE FROM filings WHERE story IN ({gone})", given)
        filed.clear()
