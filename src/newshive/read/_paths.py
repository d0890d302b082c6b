"""Articles that arrive as files or on standard input."""

import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import cast

from newshive.dates import find_zone
from newshive.errors import InputError
from newshive.read._convert import to_rows
from newshive.read._find import find_files
from newshive.read._formats import read_stream
from newshive.read._sort import sort_by_time
from newshive.read._values import Record, safe
from newshive.rows import Layout, Problem, Row

_STDIN = "<stdin>"


@dataclass(frozen=True, slots=True)
class Rows:
    """The rows of one call, to be iterated once."""

    total: int | None
    """None when standard input is among the inputs."""
    _rows: Iterator[Row]

    def __iter__(self) -> Iterator[Row]:
        return self._rows


def read_paths(
    paths: Sequence[str | os.PathLike[str]],
    layout: Layout,
    report: Callable[[Problem], None],
    on_count: Callable[[int], None],
) -> Rows:
    """Read files, folders and globs whole, and sort them by time. Then `-` follows as it arrives.

    A file that cannot be used raises InputError here, before any row is handed on. Bad rows go to
    `report`, and `on_count` hears now and then how many rows have been read.
    """
    find_zone(layout.timezone)
    given = [os.fspath(path) for path in paths]
    try:
        files = {file.absolute(): file for path in given if path != "-" for file in find_files(path)}
    except OSError as error:
        raise _unreadable(error.filename, error) from None
    rows = chain.from_iterable(_file_rows(file, layout, report) for file in files.values())
    total, ordered = sort_by_time(_counted(rows, 0, on_count))
    if "-" not in given:
        return Rows(total, ordered)
    arriving = to_rows(_records(None, layout), _STDIN, layout, report)
    return Rows(None, chain(ordered, _counted(arriving, total, on_count)))


def _file_rows(file: Path, layout: Layout, report: Callable[[Problem], None]) -> Iterator[Row]:
    records = partial(_records, file, layout)
    return to_rows(records(), safe(str(file)), layout, report, records if file.is_file() else None)


def _records(file: Path | None, layout: Layout) -> Iterator[Record]:
    path = safe(str(file or _STDIN))
    try:
        if file is None:
            yield from read_stream(cast(io.BufferedReader, sys.stdin.buffer), path, layout)
        else:
            with file.open("rb") as stream:
                yield from read_stream(stream, path, layout)
    except OSError as error:
        raise _unreadable(path, error) from None


def _counted(rows: Iterator[Row], count: int, on_count: Callable[[int], None]) -> Iterator[Row]:
    for row in rows:
        count += 1
        if not count % 2000:
            on_count(count)
        yield row
    on_count(count)


def _unreadable(path: str, error: OSError) -> InputError:
    return InputError(f"{path} cannot be read ({error.strerror or error}). Check it and its permissions.")
