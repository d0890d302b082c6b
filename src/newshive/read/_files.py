"""A file on this machine, or behind a URL that fsspec knows."""

import io
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from newshive.errors import InputError
from newshive.read._values import safe

_FETCHED_AT_ONCE = 2**18


class File(NamedTuple):
    shown: str
    """As messages name it."""
    path: str
    """Absolute, or within its store."""
    size: int | None
    """None for a pipe or a download, which can be read only from start to end."""
    modified: int | None = None
    store: Any = None
    """The fsspec file system of a URL."""

    def open(self) -> io.BufferedReader:
        if self.store is None:
            return Path(self.path).open("rb")
        return io.BufferedReader(_Fetched(self), _FETCHED_AT_ONCE)

    def is_within_reach(self) -> bool:
        """On another machine, the same path may lead nowhere or to another file."""
        try:
            return self.store is not None or (
                self.size is not None and local(Path(self.path))[1:] == self[1:]
            )
        except OSError:
            return False


def local(path: Path) -> File:
    status = path.stat()
    size = status.st_size if stat.S_ISREG(status.st_mode) else None
    return File(safe(str(path)), str(path.absolute()), size, status.st_mtime_ns)


def unreadable(path: str, error: OSError) -> InputError:
    return InputError(f"{path} cannot be read ({error.strerror or error}). Check it and its permissions.")


@contextmanager
def as_os_errors() -> Iterator[None]:
    """Each of fsspec's stores raises the errors of its own client library."""
    try:
        yield
    except FileNotFoundError:  # Its text is the URL, with any password.
        raise OSError("it was not found") from None
    except Exception as error:
        raise OSError(getattr(error, "message", None) or str(error) or type(error).__name__) from error


class _Fetched(io.RawIOBase):
    _stream: Any = None

    def __init__(self, file: File) -> None:
        self._rewinds = file.size is not None
        with as_os_errors():
            self._stream = file.store.open(file.path, "rb", **({} if self._rewinds else {"block_size": 0}))

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._rewinds

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        with as_os_errors():
            self._stream.seek(offset, whence)
        return self.tell()

    def tell(self) -> int:
        return int(self._stream.tell())

    def readinto(self, buffer: Any) -> int:
        filled = 0
        # A download comes in pieces of any size, and its format is told from the first read.
        with as_os_errors():
            while filled < len(buffer) and (piece := self._stream.read(len(buffer) - filled)):
                buffer[filled : filled + len(piece)] = piece
                filled += len(piece)
        return filled

    def close(self) -> None:
        if self._stream is not None and not self.closed:
            self._stream.close()
        super().close()
