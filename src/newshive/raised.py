"""A burst as the ordered stages hand it to the store."""

from typing import NamedTuple

from newshive.moments import HOUR

LEAD_UP, AFTERMATH = 6 * HOUR, 18 * HOUR
"""A burst's day, before and after it was detected."""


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
