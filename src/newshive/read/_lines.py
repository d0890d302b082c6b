"""The lines of a text, with a bound on their length."""

from collections.abc import Iterator
from typing import TextIO

from newshive.read._values import MAX_ROW


def bounded_lines(text: TextIO, first: str = "") -> Iterator[str]:
    """Yield `first`, if it was read already, and the rest. A line over MAX_ROW is cut just past it."""
    line = first or text.readline(MAX_ROW + 1)
    while line:
        yield line
        if len(line) > MAX_ROW:
            while line and not line.endswith("\n"):
                line = text.readline(MAX_ROW)
        line = text.readline(MAX_ROW + 1)
