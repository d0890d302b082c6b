"""Undoes what a jump of the system clock has left in the store. The caller holds the transaction."""

from newshive.moments import DAY, HOUR
from newshive.store.database import Database


def last_poll(db: Database) -> int:
    return db.value("SELECT max(max(ifnull(last_success, 0), ifnull(last_failure, 0))) FROM sources") or 0


def reschedule(db: Database, now: int) -> None:
    """Nothing waits for a clock that was set back to catch up."""
    for statement in (
        """UPDATE sources SET due = 0,
            last_success = min(last_success, ?1), last_failure = min(last_failure, ?1)""",
        """UPDATE links SET seen = min(seen, ?1), changed = min(changed, ?1), looked = min(looked, ?1),
            due = min(due, ?1) WHERE due IS NOT NULL OR ready""",
        f"UPDATE pauses SET until = min(until, ?1 + {DAY})",
    ):
        db.sql.execute(statement, (now,))


def seen_after(db: Database, time: int) -> bool:
    ahead = (db.meta("clock") or time) > time
    return ahead and bool(db.value("SELECT 1 FROM articles WHERE seen > ? LIMIT 1", time))


def mend_sightings(db: Database, now: int) -> None:
    """Those seen in the future become a backfill, seen with the last article before them that was not."""
    rows = db.sql.execute("SELECT position, seen FROM articles WHERE seen ORDER BY position").fetchall()
    sound = next((seen for _, seen in rows if seen <= now + HOUR), now)
    for position, seen in rows:
        if seen <= now + HOUR:
            sound = seen
        else:
            db.sql.execute("UPDATE articles SET seen = ?, backfill = 1 WHERE position = ?", (sound, position))
