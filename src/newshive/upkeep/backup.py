"""Copies a database as it is at one moment, while others go on writing to it."""

import os
import stat
from contextlib import closing
from pathlib import Path

from newshive.errors import InputError, StoreError
from newshive.replacing import replacing
from newshive.store import files, log
from newshive.store.database import Database


def backup(db: Database, path: Path) -> None:
    if path.exists() and not files.is_database(path):
        raise InputError(f"{path} is not an earlier backup, and was left alone. Name a new file.")
    if files.is_open(path) or (db.path and path.exists() and path.samefile(db.path)):
        raise InputError(f"{path} is a database in use, or its last use was cut short. Name another file.")
    if path.exists() and not _is_earlier_backup(path, db):
        raise InputError(
            f"{path} is no earlier backup of this database, and was left alone. Name a new file."
        )
    with replacing(path, stat.S_IMODE(db.path.stat().st_mode) if db.path else 0o600) as draft:
        try:
            files.copy(db, Path(draft.name))
            with closing(Database(Path(draft.name), create=False)) as copy, copy.writing():
                copy.set_meta("backup", log.last_position(copy))
        except StoreError as error:
            raise StoreError(
                f"Could not write {path}, so any earlier backup stays. Copying {error}"
            ) from error
        os.fsync(draft.fileno())


def _is_earlier_backup(path: Path, db: Database) -> bool:
    """One that was restored and added to since is a database of its own."""
    with closing(Database(path, create=False)) as copy, copy.reading(), db.reading():
        last = log.last_position(copy)
        return copy.meta("backup") == last and log.digest_at(copy, last) == log.digest_at(db, last)
