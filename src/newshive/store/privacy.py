"""Guards the secrets that a database holds."""

import logging
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from newshive.errors import StoreError
from newshive.store import files
from newshive.store.database import Database

_READERS_WAIT = 2000
"""In milliseconds. It is short, since other writers wait meanwhile."""


def restrict(db: Database) -> None:
    """Leaves the file to its owner. SQLite gives later side files the same mode."""
    for file in files.parts(db.path) if db.path else ():
        try:
            with suppress(FileNotFoundError):
                file.chmod(file.stat().st_mode & stat.S_IRWXU)
        except OSError as error:
            raise StoreError(
                f"Cannot hide {file} from other users ({error.strerror}), so it gets no secret. "
                "Run this as its owner."
            ) from None


@contextmanager
def overwriting(db: Database) -> Iterator[None]:
    """A transaction. What it deletes lingers neither in the file's free space nor in the side file."""
    with db.writing(), _setting(db, "secure_delete", 1):
        yield
    with _setting(db, "busy_timeout", _READERS_WAIT):
        [(blocked, *_)] = db.alone("PRAGMA wal_checkpoint(TRUNCATE)")
    if blocked:
        logging.getLogger("newshive").warning(
            f"{db.path} is in use, so a former address may stay in its files until no program has it open."
        )


@contextmanager
def _setting(db: Database, pragma: str, value: int) -> Iterator[None]:
    usual = db.value(f"PRAGMA {pragma}")
    db.sql.execute(f"PRAGMA {pragma} = {value}")
    try:
        yield
    finally:
        db.sql.execute(f"PRAGMA {pragma} = {usual}")
