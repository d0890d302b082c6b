"""A host's Retry-After is stored, so that it holds for the next run too. The caller holds the transaction."""

import math

from newshive.fetch import Fetcher, PausedError
from newshive.store import sources
from newshive.store.database import Database


def remember(db: Database, error: BaseException, now: int) -> int:
    """Returns the seconds of the pause that the error asks for, if it asks for one."""
    if not isinstance(error, PausedError):
        return 0
    seconds = math.ceil(error.retry_after)
    sources.pause(db, error.origin, now + seconds + 1)  # `now` was rounded down.
    return seconds


def restore(db: Database, fetcher: Fetcher, now: float) -> None:
    for origin, until in sources.pauses(db, int(now)):
        fetcher.pause(origin, until - now)
