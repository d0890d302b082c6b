"""Drops the text of old articles, and keeps all that was decided about them."""

import time
from collections.abc import Callable

from newshive.catalogue import consulting, moment
from newshive.errors import BusyError, InputError, StoreError
from newshive.period import When, bounds
from newshive.records import Pruned
from newshive.store import files, groups, pruning, snapshot
from newshive.store.database import Database

_STEP = 1000
_BREATH = 0.12
"""Longer than SQLite sleeps between two tries for the lock, so that a waiting writer gets its turn."""


def prune(db: Database, older_than: When, take_snapshot: Callable[[], None]) -> Pruned:
    """`take_snapshot` raises BusyError while another process is adding."""
    if older_than is None:
        raise InputError("Say how old the text must be, such as 90d or 2030-01-01.")
    with consulting(db) as catalogue:
        before, size = bounds(older_than, None, groups.span(catalogue.view)[1])[0], files.size(db)
    if before is None:
        return Pruned(None, 0, 0, 0, False)
    try:
        take_snapshot()
        shared = False
    except BusyError:
        shared = True
    with db.reading():
        # What follows the snapshot is replayed on opening, and needs its text to be decided the same way.
        positions, texts = pruning.older(db, before, snapshot.saved(db)[1]), 0
    for start in range(0, len(positions), _STEP):
        with db.writing():
            dropped = sum(pruning.drop_text(db, position) for position in positions[start : start + _STEP])
        texts += dropped
        time.sleep(_BREATH if shared and dropped else 0)
    with db.writing():
        links = pruning.drop_links(db, before)
    if not shared:  # Both would keep the other process waiting for too long.
        try:
            with db.writing():
                pruning.merge_index(db)
            files.shrink(db)
        except StoreError as error:
            raise StoreError(f"The old text is dropped, but the file could not be shrunk. {error}") from error
    with db.reading():
        return Pruned(moment(before), texts, links, max(0, size - files.size(db)), shared)
