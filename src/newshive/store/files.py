"""A database as files on a disk."""

from contextlib import suppress
from pathlib import Path

from newshive.errors import StoreError
from newshive.store import schema
from newshive.store.database import Database


def parts(path: Path) -> list[Path]:
    """The file, and the two that SQLite keeps beside it while it is open."""
    return [Path(f"{path.resolve()}{ending}") for ending in ("", "-wal", "-shm")]


def size(db: Database) -> int:
    return int(db.value("PRAGMA page_count") * db.value("PRAGMA page_size"))


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return int.from_bytes(file.read(72)[68:]) == schema.APPLICATION_ID


def is_open(path: Path) -> bool:
    """It also seems so after a kill, when the side file may hold its last transactions."""
    return parts(path)[1].exists()


def copy(db: Database, empty_file: Path) -> None:
    db.alone("VACUUM INTO ?", str(empty_file))


def shrink(db: Database) -> None:
    db.alone("VACUUM")
    db.alone("PRAGMA wal_checkpoint(TRUNCATE)")


def holds_nothing(db: Database) -> bool:
    with suppress(StoreError), db.reading():
        return not any(db.value(f"SELECT 1 FROM {table}") for table in ("articles", "sources", "channels"))
    return False


def discard(path: Path) -> None:
    """Removes a closed database, unless another process has opened it meanwhile."""
    from newshive.store import lock

    with suppress(StoreError, OSError):
        held = lock.acquire(path)
        try:
            if not is_open(path):
                parts(path)[0].unlink()
        finally:
            held.release()
        if not path.exists():
            Path(held.lock_file).unlink()
