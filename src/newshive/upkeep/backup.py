"""Copies a database as it is at one moment, while others go on writing to it."""

import os
import stat
from pathlib import Path

from newshive.errors import InputError, StoreError
from newshive.export import replacing
from newshive.store import files
from newshive.store.database import Database


def backup(db: Database, path: Path) -> None:
    if path.exists() and not files.is_database(path):
        raise InputError(f"{path} is not an earlier backup, and was left alone. Name a new file.")
    if files.is_open(path) or (db.path and path.exists() and path.samefile(db.path)):
        raise InputError(f"{path} is a database in use, or its last use was cut short. Name another file.")
    with replacing(path, stat.S_IMODE(db.path.stat().st_mode) if db.path else 0o600) as draft:
        try:
            files.copy(db, Path(draft.name))
        except StoreError as error:
            raise StoreError(
                f"Could not write {path}, so any earlier backup stays. Copying {error}"
            ) from error
        os.fsync(draft.fileno())
