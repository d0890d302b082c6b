"""CSV and its relatives."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from newshive.errors import InputError
from newshive.read._columns import check_columns, find_roles
from newshive.read._lines import bounded_lines
from newshive.read._table import HEADER_LINES, Header, column_names, find_header, trimmed
from newshive.read._values import MAX_COLUMNS, MAX_ROW, TOO_LARGE, TOO_WIDE, Record
from newshive.rows import Layout

# The first splits nothing, so that a file of one column keeps the commas in its headlines.
_SEPARATORS = "\x1f,\t;|"
_MOST_REREAD = 2_000_000
_DATE = re.compile(r" ?(\d+[-./]\w+[-./]\d|\d{8}|\d\d? \w+ \d{4})")


class _Lines:
    """Feeds csv.reader, and can give back the lines that it should not have taken."""

    def __init__(self, text: TextIO) -> None:
        self._unread = bounded_lines(text)
        self._returned: deque[str] = deque()
        self._size = 0
        self.taken: list[str] = []
        self._given_back = 0
        self.number = 1
        """Of the first line taken."""

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._returned.popleft() if self._returned else next(self._unread)
        self.taken.append(line)
        self._size += len(line)
        if self._size > MAX_ROW:
            raise csv.Error(TOO_LARGE)
        return line

    def consume(self, count: int) -> None:
        """Be done with the first `count` lines taken, and give back the rest."""
        if rest := self.taken[count:]:
            self._returned.extendleft(reversed(rest))
            # Were each line to open a field that runs to the end, time would grow with the square.
            self._given_back += len(rest)
            if self._given_back > _MOST_REREAD + 10 * self.number:
                raise csv.Error(f"stray quotes on line {self.number} and many before it hide where rows end")
        self.taken, self._size = [], 0
        self.number += count


def read_csv(text: TextIO, path: str, layout: Layout) -> Iterator[Record]:
    # The limit is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW))
    lines = _Lines(text)
    header = find_header(_candidates(lines), layout)
    if header is None:
        return
    if len(header.cells) > MAX_COLUMNS:
        raise InputError(f"{path}:{header.line}: {TOO_WIDE}. Export only the columns that are needed.")
    check_columns(header.cells, layout, path)
    lines.consume(header.line)
    names = column_names(header.cells)
    date = find_roles(names, layout).get("published")
    for line, cells, flaw in _split(lines, header, names.index(date) if date else None):
        if cells is None:
            yield line, None, flaw
            continue
        count = len(cells)
        if not trimmed(cells) or cells == header.cells:  # Files joined end to end repeat the header.
            continue
        if len(cells) > len(names):
            yield line, None, f"{len(cells)} fields under {len(names)} columns; quote those with a separator"
            continue
        if count < len(names):
            flaw = f"only {count} of {len(names)} fields"
        yield line, {name: cell for name, cell in zip(names, cells, strict=False) if cell}, flaw


def _candidates(lines: _Lines) -> Iterator[tuple[int, list[str], str]]:
    try:
        for number, line in enumerate(islice(lines, HEADER_LINES), 1):
            # Only the separator that splits most is tried: "title,id" is not one column named "titleid".
            splits = {
                mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for mark in _SEPARATORS
            }
            separator = max(splits, key=lambda mark: len(splits[mark]))
            yield number, splits[separator], separator
    except csv.Error:
        if len(lines.taken) == 1:
            raise


def _split(
    lines: _Lines, header: Header, date_at: int | None
) -> Iterator[tuple[int, list[str] | None, str | None]]:
    """Yield each row's line, cells and flaw. A stray quote harms no line but its own."""
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    width = len(header.cells)
    while True:
        cells: list[str] | None
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        line, taken, flaw = lines.number, lines.taken, None
        if cells is not None and len(taken) > 1:
            # Two stray quotes make one well-formed field of all the rows between them.
            parts = [part.split(header.separator) for part in taken if part.strip()]
            if len(cells) < width or any(cells[width:]) or _each_is_dated(parts, width, date_at):
                cells = None
            elif date_at is None and all(len(part) == width for part in parts):
                flaw = f"lines {line} to {line + len(taken) - 1} were read as one row; look for a stray quote"
        lines.consume(1 if cells is None else len(taken))
        if cells is not None:
            yield line, cells, flaw
        elif len(taken[0]) > MAX_ROW:
            yield line, None, TOO_LARGE
        elif len(cells := taken[0].rstrip("\n").split(header.separator)) == width:
            # Many TSV writers never quote, and many a headline opens with a quotation.
            yield line, cells, "a quote is not closed, and was kept as text" if len(taken) > 1 else None
        else:
            yield line, None, f"a quote is stray, or its field runs past the limit of {MAX_ROW >> 20} MB"


def _each_is_dated(parts: list[list[str]], width: int, date_at: int | None) -> bool:
    """Whether each of these split lines has a date under the date column, as paragraphs do not."""
    if date_at is None or len(parts) < 2 or any(len(part) < width for part in parts):
        return False
    first, *rest = parts
    # The field that the quote opens may hold separators, so its line is also counted from the right.
    opens_row = _DATE.match(first[date_at]) or _DATE.match(first[date_at - width])
    return bool(opens_row) and all(_DATE.match(part[date_at]) for part in rest)
