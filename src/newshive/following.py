"""What the Python API returns about sources and watching them. Times are in UTC."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from newshive.records import Burst, Story

DELAY = 5.0
"""Seconds between two requests to a host, unless the user says otherwise."""

Forage = Literal["greedy", "hive", "off"]
"""How `watch` chooses links for its spare requests."""

Kind = Literal["feed", "sitemap", "page"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """A feed, a sitemap or a front page that is polled."""

    id: int
    url: str
    kind: Kind
    title: str
    timezone: str
    pages: bool
    """Whether the page of each new item is fetched."""
    status: Literal["new", "ok", "failing"]
    items_a_day: float | None
    last_success: datetime | None
    last_failure: datetime | None
    last_error: str | None
    cause: str | None
    """Of the last error, in a few words that like errors share."""
    failures: int
    """How many polls in a row have failed."""
    next_poll: datetime | None


@dataclass(frozen=True, slots=True)
class Failure:
    address: str
    cause: str
    """A few words that like failures share."""
    message: str


@dataclass(frozen=True, slots=True)
class Subscribed:
    added: list[Source]
    known: list[Source]
    """Those that were followed already."""
    failures: list[Failure]


@dataclass(slots=True)
class Watched:
    """What was stored, and how things stood afterwards."""

    articles: int = 0
    revisions: int = 0
    foraged: int = 0
    """How many articles foraging fetched that no source had listed."""
    sources: int = 0
    failing: int = 0
    waiting: int = 0
    """How many new items are still waiting for their pages."""

    @property
    def all_failing(self) -> bool:
        return 0 < self.sources == self.failing


@dataclass(slots=True, kw_only=True)
class Update(Watched):
    """What has happened since the last update."""

    time: datetime
    duplicates: int = 0
    """How many new items led to an article that was stored already."""
    stories: list[Story] = field(default_factory=list)
    """Those that have just got their second independent report, the largest first."""
    grown: list[Story] = field(default_factory=list)
    """Older ones that have just reached 5, 10, 20, 50 reports and so on."""
    bursts: list[Burst] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    """Of sources that have begun to fail, or fail in a new way. Each is told once in a run."""
    recovered: list[str] = field(default_factory=list)
    """The addresses of sources that answer again."""
    unread: list[Failure] = field(default_factory=list)
    """Pages that gave no article, so that what their source lists is kept instead."""
