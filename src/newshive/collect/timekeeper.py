"""Notices that the system clock has jumped, says so, and keeps the polls going."""

import logging
import time
from datetime import timedelta

from newshive.moments import HOUR, MINUTE
from newshive.store import jumps
from newshive.store.database import Database

_BACK, _AHEAD = 5 * MINUTE, 6 * HOUR


class Timekeeper:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._offset: float | None = None
        """Of the system clock from one that cannot be set."""

    def check(self, now: int) -> None:
        warn, offset = logging.getLogger("newshive").warning, now - time.monotonic()
        with self._db.reading():
            back = jumps.last_poll(self._db) - now
            stranded = (self._offset is None or back > _BACK) and jumps.seen_after(self._db, now + _AHEAD)
        if back > _BACK:
            with self._db.writing():
                jumps.reschedule(self._db, now)
            warn(f"The system clock has gone back by about {timedelta(seconds=back)}. Polling goes on.")
        elif self._offset is not None and (ahead := int(offset - self._offset)) > _AHEAD:
            warn(
                f"The system clock has jumped ahead by {timedelta(seconds=ahead)}, or the machine slept. "
                "What the next polls find counts as a backfill."
            )
        if stranded:
            warn(
                "Some articles were first seen later than the system clock says it is, so new ones "
                "raise no bursts. Set the clock or, if it is right, run `newshive rebuild --mend-clock`."
            )
        self._offset = offset
