"""Articles that arrive as files or on standard input."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from newshive.dates import find_zone
from newshive.read._files import unreadable
from newshive.read._find import find_files
from newshive.read._rows import file_rows
from newshive.read._sort import sort_by_time
from newshive.read._spread import spread_rows
from newshive.rows import Layout, Problem, Row
from newshive.workers import Workers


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
    cluster: Workers | None = None,
) -> Rows:
    """Read files, folders, globs and URLs whole, and sort them by time. Then `-` follows as it arrives.

    A file that cannot be used raises InputError here, before any row is handed on. Bad rows go to
    `report`, and `on_count` hears now and then how many rows have been read.
    """
    find_zone(layout.timezone)
    given = [os.fspath(path) for path in paths]
    try:
        found = (file for path in given if path != "-" for file in find_files(path))
        files = {(file.store, file.path): file for file in found}.values()
    except OSError as error:
        raise unreadable(error.filename, error) from None
    rows = spread_rows(files, layout, report, cluster) if cluster else file_rows(files, layout, report)
    total, ordered = sort_by_time(_counted(rows, 0, on_count))
    if "-" not in given:
        return Rows(total, ordered)
    arriving = file_rows([None], layout, report, cluster.in_order if cluster else None)
    return Rows(None, chain(ordered, _counted(arriving, total, on_count)))


def _counted(rows: Iterator[Row], count: int, on_count: Callable[[int], None]) -> Iterator[Row]:
    for row in rows:
        count += 1
        if not count % 2000:
            on_count(count)
        yield row
    on_count(count)
