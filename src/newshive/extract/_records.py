"""What extraction returns. Addresses are normalised, and times are seconds since 1970 in UTC."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from newshive.extract._limits import DEEPEST, MOST_LINKS, MOST_TAGS, over


class NotArticle(StrEnum):
    """Why a page is not an article. Each value completes "the page is ..."."""

    LISTING = "a front, section or tag page"
    CONSENT_WALL = "a consent wall"
    PAYWALL = "a paywall"
    ERROR = "an error or a check for robots"
    EMPTY = "without an article's text"
    TOO_MANY_TAGS = over(MOST_TAGS, "tags")
    TOO_MANY_LINKS = over(MOST_LINKS, "links")
    TOO_DEEP = over(DEEPEST, "levels of nesting")


class Link(NamedTuple):
    url: str
    text: str
    in_body: bool
    """True for a link in the article's own text, as against the menus and teasers around it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    url: str | None
    """The canonical address if it is believed, or else the one given."""
    title: str = ""
    standfirst: str = ""
    """The summary between the headline and the body, if there is one."""
    paragraphs: tuple[str, ...] = ()
    """The body with its subheadings. Empty unless it is an article."""
    links: tuple[Link, ...] = ()
    published: int | None = None
    location: str | None = None
    outlet: str | None
    """The host, as `newshive.urls.outlet_of` gives it."""
    outlet_name: str | None = None
    """What the site calls itself. Anyone can claim any name, so this is for display."""
    language: str | None = None
    """An ISO 639 code, as the page declares it."""
    feeds: tuple[str, ...] = ()
    not_article: NotArticle | None

    @property
    def first_paragraph(self) -> str:
        return self.paragraphs[0] if self.paragraphs else ""

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, (self.standfirst, *self.paragraphs)))


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """An item of a feed or a sitemap."""

    url: str | None
    id: str | None = None
    title: str = ""
    text: str = ""
    """Plain text: the item's content or its summary, whichever is longer."""
    published: int | None = None
    updated: int | None = None
    outlet: str | None = None
    """The host that the item links to, which for an aggregator is not the feed's own."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Feed:
    title: str
    site: str | None
    language: str | None
    entries: tuple[Entry, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Sitemap:
    entries: tuple[Entry, ...]
    """Pages. Only the news extension gives `title` and `published`; `lastmod` is `updated`."""
    sitemaps: tuple[Entry, ...]
    """The sitemaps that an index lists, the last changed first."""
    is_news: bool
    """Whether any entry uses the news extension."""


@dataclass(frozen=True, slots=True)
class Subscription:
    """A feed in an OPML file."""

    url: str
    title: str = ""
    site: str | None = None
