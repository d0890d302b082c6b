"""Walks a JSON document of any size, value by value."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from newshive.errors import InputError
from newshive.read._values import MAX_PARTS, MAX_ROW, TOO_DEEP, TOO_INTRICATE, TOO_LARGE

DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"\s*")


def excess(size: int, values: int) -> str | None:
    """The limit that a row is past. Two characters can make a value, which takes forty times their room."""
    return TOO_LARGE if size > MAX_ROW else TOO_INTRICATE if values > MAX_PARTS else None


def values_in(text: str) -> int:
    """At most."""
    return sum(map(text.count, ",[{"))


def reason(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return TOO_DEEP
    return f"not valid JSON ({getattr(error, 'msg', error)})"


class Cursor:
    """Memory holds one article at a time, and each has its line."""

    def __init__(self, text: TextIO, buffer: str, line: int, path: str) -> None:
        self._text, self._buffer, self._at, self._path = text, buffer, 0, path
        self.line = line
        self.size = self._values = 0
        """Of what was read since the last article was handed on."""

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
                value, end = DECODER.raw_decode(self._buffer, self._at)
            except (ValueError, RecursionError) as error:
                rest = self._buffer[self._at :]
                if limit := excess(len(rest), values_in(rest)):
                    raise self.refusal(f"{reason(error)}, or {limit}") from None
                if not self._fill():
                    self._move(getattr(error, "pos", self._at))
                    raise self.refusal(reason(error)) from None
            else:
                # A number at the buffer's end may go on beyond it.
                if len(self._buffer) - end > 2 or not self._fill():
                    self.size += end - self._at
                    self._values += 1 + values_in(self._buffer[self._at : end])
                    if limit := excess(self.size, self._values):
                        raise self.refusal(limit)
                    self._move(end)
                    return value

    def let_go(self) -> None:
        """All that was read has been handed on, and counts towards no limit."""
        self.size = self._values = 0

    def _fill(self) -> bool:
        if more := self._text.read(max(2**16, len(self._buffer) - self._at)):
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _move(self, to: int) -> None:
        self.line += self._buffer.count("\n", self._at, to)
        self._at = to

    def refusal(self, cause: str) -> InputError:
        return InputError(f"{self._path}:{self.line}: {cause}. Mend the file there, or export it again.")
