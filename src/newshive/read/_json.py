"""JSON Lines, and JSON documents of any size."""

import io
from collections.abc import Generator, Iterable, Iterator
from itertools import chain
from typing import Any, TextIO

import orjson

from newshive.errors import InputError
from newshive.read._columns import check_columns, fit, lack
from newshive.read._cursor import DECODER, Cursor, excess, reason, values_in
from newshive.read._lines import bounded_lines
from newshive.read._values import MAX_COLUMNS, MAX_PARTS, MAX_ROW, TOO_WIDE, Record
from newshive.read._wrappers import HandedOn, Heading, is_article, unwrap
from newshive.rows import Layout

_MOST_HELD = 500_000
"""In characters. A list of articles that is longer is no part of one article."""


def read_json(text: TextIO, path: str, layout: Layout, named_as_lines: bool) -> Iterator[Record]:
    number = 1
    while (first := text.readline(MAX_ROW + 1)).isspace():
        number += 1
    start = first.strip()
    if named_as_lines:  # Here a first line that does not close is more likely a bad row.
        document = start in ("{", "[", "[{") or (start.startswith("[") and start.endswith(","))
    else:
        document = start.startswith("[") or start.endswith(("{", "[", ",")) or len(first) > MAX_ROW
    if document:
        records = _document(Cursor(text, first, number, path), layout)
    else:
        records = _lines(enumerate(bounded_lines(text, first), number), layout)
    return chain(_until_columns_seen(records, path, layout), records)


def _until_columns_seen(records: Iterator[Record], path: str, layout: Layout) -> Iterator[Record]:
    """JSON has no header, so a column is missing only when no row has it."""
    names: dict[str, None] = {}
    # Before the first article the fault may be the file's, and one error says that better than many.
    held: list[Record] = []
    readable = False
    for record in records:
        held.append(record)
        if (fields := record[1]) and not fields.keys() <= names.keys():
            names.update(dict.fromkeys(fields))
            if not lack(names, layout):
                yield from held
                return
            readable = fit(names, layout) > 0
        if readable or len(held) > 1000:
            yield from held
            held.clear()
    if names:
        check_columns(names, layout, path)
    if held:
        line, _, flaw = held[0]
        raise InputError(f"{path} holds no article that can be read. Line {line}: {flaw or 'no fields'}.")


def _lines(lines: Iterable[tuple[int, str]], layout: Layout) -> Iterator[Record]:
    for number, line in lines:
        if len(line) > MAX_PARTS and (limit := excess(len(line), values_in(line))):
            try:  # It may wrap many articles, each of which is within the limits.
                yield from _document(Cursor(io.StringIO(), line, number, ""), layout)
            except InputError:
                yield number, None, limit
            continue
        try:
            value = orjson.loads(line)
        except ValueError:
            if line.isspace():
                continue
            try:  # Python's own writer emits NaN and lone surrogates, which orjson refuses.
                value = DECODER.decode(line.strip().lstrip("\ufeff"))
            except (ValueError, RecursionError) as error:
                yield number, None, reason(error)
                continue
        if type(value) is dict and "[" not in line and type(next(iter(value.values()), None)) is not dict:
            yield number, value, None
        else:
            yield from (_record(number, item) for item in unwrap(value, layout))


def _document(cursor: Cursor, layout: Layout) -> Iterator[Record]:
    for position, (line, item) in enumerate(_items(cursor, layout), 1):
        cursor.let_go()
        # In a minified document, line 1 would not help anyone to find the row.
        yield _record(line if line > 1 else position, item)


def _items(cursor: Cursor, layout: Layout) -> Iterator[tuple[int, Any]]:
    while opener := cursor.peek():
        if opener == "[":
            for line in cursor.members("[", "]"):
                yield from ((line, item) for item in unwrap(cursor.value(), layout))
            continue
        start, lines = cursor.line, dict[int, int]()
        fields = yield from _object(cursor, layout, lines, outermost=True)
        yield from ((lines.get(id(item), start), item) for item in unwrap(fields, layout))


def _object(
    cursor: Cursor, layout: Layout, lines: dict[int, int], outermost: bool
) -> Generator[tuple[int, Any], None, dict[str, Any]]:
    """Yields the articles of any list that is too long to hold, and returns the rest.

    `lines` gets the line of each item that was held, by its identity.
    """
    fields: dict[str, Any] = {}
    for count, _ in enumerate(cursor.members("{", "}")):
        if count == MAX_COLUMNS:
            raise cursor.refusal(TOO_WIDE)
        name = str(cursor.value())
        cursor.expect(":")
        if cursor.peek() == "[":
            fields[name] = yield from _list(cursor, layout, lines)
        elif cursor.peek() == "{" and outermost:
            fields[name] = yield from _object(cursor, layout, lines, outermost=False)
        else:
            fields[name] = cursor.value()
    return fields


def _list(
    cursor: Cursor, layout: Layout, lines: dict[int, int]
) -> Generator[tuple[int, Any], None, list[Any]]:
    held: list[tuple[int, Any]] = []
    flowing, enough = False, cursor.size + _MOST_HELD
    for line in cursor.members("[", "]"):
        held.append((line, item := cursor.value()))
        flowing = flowing or (cursor.size > enough and is_article(item, layout))
        if flowing:
            yield from held
            held.clear()
    lines.update((id(item), line) for line, item in held)
    return HandedOn() if flowing else [item for _, item in held]


def _record(line: int, item: Any) -> Record:
    if isinstance(item, Heading):
        return line, None, "the undated title and text above a list of articles count as its heading"
    return (line, item, None) if isinstance(item, dict) else (line, None, "the row is not a JSON object")
