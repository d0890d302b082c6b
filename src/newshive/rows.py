"""What the readers hand to the rest of the pipeline."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

DIGEST_SIZE = 16


class Written(Protocol):
    """All that a model may see of an article, its date aside."""

    @property
    def title(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def source(self) -> str | None: ...


class Row(NamedTuple):
    """One incoming article. Its title or its text may be empty, but not both."""

    digest: bytes
    """`DIGEST_SIZE` bytes that identify the row by all of its fields."""
    id: str | None
    url: str | None
    source: str | None
    title: str
    text: str
    published: int | None
    """Seconds since 1970 in UTC."""
    extra: str | None
    """The input's other fields as a JSON object. They are stored and never reach a model."""
    seen: int | None = None
    """When a source first listed it. None for an archive's row."""
    backfill: bool = False
    """Whether it was found while catching up on a source, and so says nothing of what is happening now."""


class Sighting(NamedTuple):
    """The times of an article that was collected live."""

    published: int | None
    seen: int
    backfill: bool


Timing = int | Sighting | None
"""What the stream's clock is told of an article. For an archive's row, that is its date."""


class Timed(Protocol):
    @property
    def published(self) -> int | None: ...
    @property
    def seen(self) -> int | None: ...
    @property
    def backfill(self) -> bool: ...


def timings(rows: Iterable[Timed]) -> list[Timing]:
    return [
        row.published if row.seen is None else Sighting(row.published, row.seen, row.backfill) for row in rows
    ]


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong with one input row."""

    path: str
    line: int
    """The line of a text file, or else the row's number, counted from 1."""
    reason: str
    skipped: bool
    """False when the row was kept all the same, as one with an unreadable date is."""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.reason}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    """How to read an input that does not explain itself. A column left as None is recognised by its name."""

    id: str | None = None
    url: str | None = None
    source: str | None = None
    title: str | None = None
    text: str | None = None
    published: str | None = None
    label: str | None = None
    """A column of true groups. It fills no other role, whatever its name, and so goes to `extra`."""
    timezone: str = "UTC"
    """The IANA zone of dates that carry none."""
    day_first: bool | None = None
    """Whether 03/04/2024 is 3 April. With None, the input's other dates must settle it."""
