"""The brief as a record."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from newshive.profiles import Citation, Sentence
from newshive.records import Burst, Story, Topic


@dataclass(frozen=True, slots=True, kw_only=True)
class BriefItem:
    story: Story
    link: str | None
    """To the article whose headline the story bears, or else to one in the summary."""
    topic: Topic | None
    gained: int
    """Its reports that arrived in the brief's period."""
    new: bool
    burst: Burst | None
    """The latest that it raised in that period."""
    summary: tuple[Sentence, ...]
    """From the articles of that period."""
    first: Citation
    """The earliest of them."""


@dataclass(frozen=True, slots=True)
class BriefSection:
    kind: Literal["followed", "bursting", "new", "grown"]
    title: str
    items: tuple[BriefItem, ...]
    """Only a followed topic's section can be empty."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Brief:
    """What is bursting, new and growing. A story is told once, in the first section that it fits."""

    since: datetime | None
    until: datetime | None
    articles: int
    """How many arrived in that period."""
    mark: str
    """As `since`, it makes the next brief begin where this one ends."""
    learning: bool
    """Whether no burst could be raised yet, since too little is known of what is usual."""
    sections: tuple[BriefSection, ...]

    def to_markdown(self, timezone: str = "UTC") -> str:
        from newshive.briefing.documents import markdown

        return markdown(self, timezone)

    def to_html(self, timezone: str = "UTC") -> str:
        """One page that loads nothing and runs no script."""
        from newshive.briefing.documents import html

        return html(self, timezone)
