"""What the Python API returns about one story or topic in depth, and in a brief. Times are in UTC."""

from dataclasses import dataclass
from datetime import datetime

from newshive.records import Burst, Story, Topic


@dataclass(frozen=True, slots=True)
class Citation:
    """An article without its text."""

    key: str
    title: str
    """Its headline, or else its first sentence."""
    link: str | None
    """Its address, if that is http or https."""
    source: str | None
    published: datetime | None


@dataclass(frozen=True, slots=True)
class Sentence:
    """Taken word for word from an article's text or, where it has none, from its headline."""

    text: str
    article: Citation


@dataclass(frozen=True, slots=True)
class Spans:
    """Equal stretches of time, of a round length, that are counted for a chart."""

    starts: tuple[datetime, ...]
    """Empty if there are no dates."""
    seconds: int
    """The length of each."""


@dataclass(frozen=True, slots=True)
class Piece:
    """An article with those that copied it, the earliest first."""

    article: Citation
    reprints: tuple[Citation, ...]

    @property
    def copies(self) -> tuple[Citation, ...]:
        """The reprints, but for those in which the outlet repeated itself."""
        return tuple(one for one in self.reprints if not one.source or one.source != self.article.source)


@dataclass(frozen=True, slots=True)
class Outlet:
    """One outlet's part in a story."""

    source: str | None
    first: datetime | None
    articles: int
    reprints: int
    """How many of its articles copy another. They are folded under their originals."""
    pieces: tuple[Piece, ...]
    """Its own articles, the earliest first."""


@dataclass(frozen=True, slots=True)
class Mention:
    text: str
    share: float
    """Of the articles that were read, from 0 to 1."""


@dataclass(frozen=True, slots=True, kw_only=True)
class StoryProfile:
    story: Story
    lead: tuple[Sentence, ...]
    spans: Spans
    reports: tuple[int, ...]
    articles: tuple[int, ...]
    """These two are the coverage curve, with a count for each span."""
    first: Citation
    """The earliest article that copies none."""
    copied: tuple[Piece, ...]
    """The articles that another outlet reprinted, the most copied first."""
    outlets: tuple[Outlet, ...]
    """In the order in which they first published."""
    names: tuple[Mention, ...]
    places: tuple[Mention, ...]


@dataclass(frozen=True, slots=True)
class Layer:
    """One band of a stacked chart."""

    story: Story | None
    """None for all the topic's other stories together."""
    reports: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class KeyTurn:
    time: datetime
    """When the story's busiest day began."""
    story: Story
    burst: str | None
    """The id of the first burst that it raised."""


@dataclass(frozen=True, slots=True)
class Related:
    topic: Topic
    shared_words: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class TopicProfile:
    topic: Topic
    spans: Spans
    layers: tuple[Layer, ...]
    """The leading stories in the order in which they began, and then the rest."""
    bursts: tuple[Burst, ...]
    """The latest in the period, newest first."""
    turns: tuple[KeyTurn, ...]
    """Oldest first."""
    related: tuple[Related, ...]
    """The closest first."""
