"""The rows of files, in the order in which they are written."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import Any

from newshive.read._convert import to_rows
from newshive.read._files import File, unreadable
from newshive.read._formats import read_stream
from newshive.read._inputs import Input, open_each
from newshive.read._values import Record
from newshive.rows import Layout, Problem, Row

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
"""Works like `map`, in this process or in others."""


def file_rows(
    files: Iterable[File | None],
    layout: Layout,
    report: Callable[[Problem], None],
    mapper: Mapper | None = None,
) -> Iterator[Row]:
    """None is standard input. Pages are extracted through `mapper`, by default on all cores."""
    # Neighbouring web files go together, so that a folder of pages is spread over the cores as a WARC is.
    for from_web, inputs in groupby(open_each(files), lambda source: source.web_kind is not None):
        if from_web:
            from newshive.read._web import extracted, on_all_cores

            yield from handed_on(extracted(inputs, layout.timezone, mapper or on_all_cores), report)
            continue
        for source in inputs:
            file = source.file
            reread = partial(_reread, file, layout) if file and (file.size or file.store) else None
            yield from to_rows(_records(source, layout), source.path, layout, report, reread)


def handed_on(results: Iterable[Row | Problem], report: Callable[[Problem], None]) -> Iterator[Row]:
    for result in results:
        if isinstance(result, Problem):
            report(result)
        else:
            yield result


def _records(source: Input, layout: Layout) -> Iterator[Record]:
    try:
        yield from read_stream(source.stream, source.path, layout)
    except OSError as error:
        raise unreadable(source.path, error) from None


def _reread(file: File, layout: Layout) -> Iterator[Record]:
    for source in open_each([file]):
        yield from _records(source, layout)
