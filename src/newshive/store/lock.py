"""The file lock that lets one process at a time add articles. The system frees it if its holder dies."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from newshive.errors import BusyError, StoreError


def acquire(database: Path) -> BaseFileLock:
    lock = FileLock(f"{database.resolve()}.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise BusyError(
            f"Another newshive is adding to {database}. Wait for it or stop it; listings work meanwhile."
        ) from None
    except OSError as error:
        raise StoreError(
            f"Cannot lock {database} ({error.strerror}). Check that you may write to its folder."
        ) from None
    return lock
