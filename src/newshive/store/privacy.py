"""Guards the secrets that a database holds."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from newshive.errors import StoreError
from newshive.store import files
from newshive.store.database import Database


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
    """What is deleted inside does not linger in the file's free space."""
    usual = db.value("PRAGMA secure_delete")
    db.sql.execute("PRAGMA secure_delete = 1")
    try:
        yield
    finally:
        db.sql.execute(f"PRAGMA secure_delete = {usual}")
