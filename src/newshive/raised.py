"""Bursts as the ordered stages hand them to the store."""

from collections.abc import Sequence
from typing import NamedTuple

from newshive.moments import HOUR

PER_DAY = 12.0
"""About how many bursts a day a user wants at most, unless they say."""
FEWEST_PER_DAY, MOST_PER_DAY = 0.1, 200
QUIET, LONGEST = 12 * HOUR, 24 * HOUR
"""A burst ends once it has gone so long without a report, or so long after it was raised."""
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


class Findings(NamedTuple):
    bursts: Sequence[Raised]
    sequels: Sequence[tuple[int, int]]
    """The position that raised a burst, and that of a later report which goes on with it."""
    learned: int
    """The position from which there was a baseline to test against, or 0 while there is none."""
