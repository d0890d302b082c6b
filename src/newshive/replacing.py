"""Writes a file so that a failure leaves the old one as it was."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from newshive.errors import InputError


@contextmanager
def replacing(path: Path, mode: int | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole, by default with the same mode."""
    try:
        if path.exists() and not path.is_file():  # such as a named pipe
            with path.open("wb") as out:
                yield out
            return
        path = path.resolve()
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".newshive-") as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as out:
                yield out
            if mode or path.exists():
                draft.chmod(mode or path.stat().st_mode)
            draft.replace(path)
    except OSError as error:
        raise InputError(
            f"Cannot write {path} ({error.strerror}). Check its folder and the free space."
        ) from None
