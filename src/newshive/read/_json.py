"""JSON Lines, and JSON documents of any size."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Any, TextIO

import orjson

from newshive.errors import InputError
from newshive.read._columns import check_columns, fit, lack
from newshive.read._lines import bounded_lines
from newshive.read._values import (
    MAX_COLUMNS,
    MAX_PARTS,
    MAX_ROW,
    TOO_DEEP,
    TOO_INTRICATE,
    TOO_LARGE,
    TOO_WIDE,
    Record,
)
from newshive.rows import Layout

_WRAPPERS = {"articles", "data", "docs", "entries", "items", "news", "posts", "records", "results", "stories"}
_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"\s*")
_fit = lru_cache(maxsize=256)(fit)


def read_json(text: TextIO, path: str, layout: Layout, named_as_lines: bool) -> Iterator[Record]:
    number = 1
    while (first := text.readline(MAX_ROW + 1)).isspace():
        number += 1
    start = first.strip()
    if named_as_lines:  # Here a first line that does not close is more likely a bad row.
        document = start in ("{", "[", "[{") or (start.startswith("[") and start.endswith(","))
    else:
        document = start.startswith("[") or start.endswith(("{", "[", ",")) or bool(_excess(first))
    if document:
        records = _document(_Cursor(text, first, number, path), layout)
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
        if len(line) > MAX_PARTS and (excess := _excess(line)):
            yield number, None, excess
            continue
        try:
            value = orjson.loads(line)
        except ValueError:
            if line.isspace():
                continue
            try:  # Python's own writer emits NaN and lone surrogates, which orjson refuses.
                value = _DECODER.decode(line.strip().lstrip("\ufeff"))
            except (ValueError, RecursionError) as error:
                yield number, None, _reason(error)
                continue
        if type(value) is dict and "[" not in line:
            yield number, value, None
        else:
            yield from (_record(number, item) for item in _unwrap(value, layout))


def _document(cursor: "_Cursor", layout: Layout) -> Iterator[Record]:
    for position, (line, item) in enumerate(_items(cursor, layout), 1):
        # In a minified document, line 1 would not help anyone to find the row.
        yield _record(line if line > 1 else position, item)


def _items(cursor: "_Cursor", layout: Layout) -> Iterator[tuple[int, Any]]:
    while opener := cursor.peek():
        if opener == "[":
            for line in cursor.members("[", "]"):
                yield from ((line, item) for item in _unwrap(cursor.value(), layout))
            continue
        start, wraps = cursor.line, False
        fields: dict[str, Any] = {}
        for count, _ in enumerate(cursor.members("{", "}")):
            if count == MAX_COLUMNS:
                raise cursor.refusal(TOO_WIDE)
            name = str(cursor.value())
            cursor.expect(":")
            if name.lower() in _WRAPPERS and cursor.peek() == "[":
                for line in cursor.members("[", "]"):
                    item = cursor.value()
                    wraps = wraps or _is_article(item, layout)
                    yield line, item
                fields[name] = []
            else:
                fields[name] = cursor.value()
        if not wraps:
            yield from ((start, item) for item in _unwrap(fields, layout))


def _unwrap(value: Any, layout: Layout) -> list[Any]:
    """Return the articles that a value wraps, or else the value itself."""
    if isinstance(value, list):
        return value if not value or any(isinstance(item, dict) for item in value) else [value]
    if not isinstance(value, dict):
        return [value]
    usual = [inner for name, inner in value.items() if name.lower() in _WRAPPERS and isinstance(inner, list)]
    if found := _articles_in(usual, layout):  # A JSON Feed has a title of its own.
        return found
    if _is_article(value, layout):
        return [value]
    # The Guardian's and the New York Times's lists lie one level further down.
    below = [inner for outer in value.values() if isinstance(outer, dict) for inner in outer.values()]
    return _articles_in([*value.values(), *below], layout) or (usual[0] if usual else [value])


def _articles_in(values: list[Any], layout: Layout) -> list[Any]:
    lists = (value for value in values if isinstance(value, list))
    return [item for items in lists if any(_is_article(item, layout) for item in items) for item in items]


def _is_article(value: Any, layout: Layout) -> bool:
    return isinstance(value, dict) and _fit(tuple(value), layout) > 0


def _record(line: int, item: Any) -> Record:
    return (line, item, None) if isinstance(item, dict) else (line, None, "the row is not a JSON object")


def _excess(row: str) -> str | None:
    """The limit that it is past. Two characters can make a value, which takes forty times their room."""
    if len(row) > MAX_ROW:
        return TOO_LARGE
    return TOO_INTRICATE if sum(map(row.count, ",[{")) > MAX_PARTS else None


def _reason(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return TOO_DEEP
    return f"not valid JSON ({getattr(error, 'msg', error)})"


class _Cursor:
    """Walks a document value by value, so that memory holds one article and each has its line."""

    def __init__(self, text: TextIO, buffer: str, line: int, path: str) -> None:
        self._text, self._buffer, self._at, self._path = text, buffer, 0, path
        self.line = line

    def peek(self) -> str:
        """Return the next character that is not a space, or "" at the end."""
        while True:
            if space := _SPACE.match(self._buffer, self._at):
                self._move(space.end())
            if self._at < len(self._buffer) or not self._fill():
                return self._buffer[self._at : self._at + 1]

    def expect(self, mark: str) -> None:
        if self.peek() != mark:
            raise self.refusal(f"not valid JSON (expected {mark!r})")
        self._at += 1

    def members(self, opener: str, closer: str) -> Iterator[int]:
        """Stop at each member of an array or object, and yield its line for the caller to read it."""
        self.expect(opener)
        while self.peek() != closer:
            yield self.line
            if self.peek() != closer:
                self.expect(",")
        self._at += 1

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except (ValueError, RecursionError) as error:
                if excess := _excess(self._buffer[self._at :]):
                    raise self.refusal(f"{_reason(error)}, or {excess}") from None
                if not self._fill():
                    self._move(getattr(error, "pos", self._at))
                    raise self.refusal(_reason(error)) from None
            else:
                if end - self._at > MAX_PARTS and (excess := _excess(self._buffer[self._at : end])):
                    raise self.refusal(excess)
                # A number at the buffer's end may go on beyond it.
                if len(self._buffer) - end > 2 or not self._fill():
                    self._move(end)
                    return value

    def _fill(self) -> bool:
        if more := self._text.read(max(2**16, len(self._buffer) - self._at)):
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _move(self, to: int) -> None:
        self.line += self._buffer.count("\n", self._at, to)
        self._at = to

    def refusal(self, reason: str) -> InputError:
        return InputError(f"{self._path}:{self.line}: {reason}. Mend the file there, or export it again.")
