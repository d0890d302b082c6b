"""Articles that arrive as files or on standard input."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby
from pathlib import Path

from newshive.dates import find_zone
from newshive.read._convert import to_rows
from newshive.read._find import find_files
from newshive.read._formats import read_stream
from newshive.read._inputs import Input, open_each, unreadable
from newshive.read._sort import sort_by_time
from newshive.read._values import Record
from newshive.rows import Layout, Problem, Row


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
        raise unreadable(error.filename, error) from None
    rows = _rows(files.values(), layout, report)
    total, ordered = sort_by_time(_counted(rows, 0, on_count))
    if "-" not in given:
        return Rows(total, ordered)
    arriving = _rows([None], layout, report)
    return Rows(None, chain(ordered, _counted(arriving, total, on_count)))


def _rows(files: Iterable[Path | None], layout: Layout, report: Callable[[Problem], None]) -> Iterator[Row]:
    # Neighbouring web files go together, so that a folder of pages is spread over the cores as a WARC is.
    for from_web, inputs in groupby(open_each(files), lambda source: source.web_kind is not None):
        if from_web:
            from newshive.read._web import web_rows

            yield from web_rows(inputs, layout.timezone, report)
            continue
        for source in inputs:
            reread = partial(_reread, source.file, layout) if source.file and source.file.is_file() else None
            yield from to_rows(_records(source, layout), source.path, layout, report, reread)


def _records(source: Input, layout: Layout) -> Iterator[Record]:
    try:
        yield from read_stream(source.stream, source.path, layout)
    except OSError as error:
        raise unreadable(source.path, error) from None


def _reread(file: Path, layout: Layout) -> Iterator[Record]:
    for source in open_each([file]):
        yield from _records(source, layout)


def _counted(rows: Iterator[Row], count: int, on_count: Callable[[int], None]) -> Iterator[Row]:
    for row in rows:
        count += 1
        if not count % 2000:
            on_count(count)
        yield row
    on_count(count)
