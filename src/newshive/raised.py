"""A burst as the ordered stages hand it to the store."""

from typing import NamedTuple


class Raised(NamedTuple):
    position: int
    """Of the article that raised it."""
    local: bool
    detected: int
    story: int
    topic: int
    expected: float
    articles: list[int]
    """The positions of those that were observed."""
