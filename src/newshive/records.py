"""What the Python API returns. Times are in UTC."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal

from newshive.ids import article_key
from newshive.rows import Problem

Scope = Literal["global", "local"]
Phase = Literal["new", "bursting", "growing", "steady", "fading"]
CorrectionKind = Literal["rename", "merge", "move", "mute"]
How = Literal["began", "joined", "reprint", "waiting", "reorganised", "no words"]


@dataclass(frozen=True, slots=True)
class Article:
    key: str
    """Ours, unique, and used wherever an article is named."""
    id: str | None
    """The input's own."""
    url: str | None
    source: str | None
    title: str
    text: str
    published: datetime | None
    story: str | None
    topic: str | None
    reprint_of: str | None
    extra: dict[str, Any]
    """The input's other fields."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Group:
    """What stories and topics share. In a listing, all of it describes the articles that pass the filters."""

    id: str
    title: str
    """The name that it was given, or else the most representative headline."""
    name: str | None
    """The name that a correction gave it."""
    words: tuple[str, ...]
    """Its story words, the most telling first."""
    reports: int
    """How many of its articles are neither reprints nor routine."""
    articles: int
    sources: int
    first: datetime | None
    last: datetime | None
    activity: tuple[int, ...]
    """Its reports in equal spans of the listing's period, or of its own life. Empty if there are no dates."""
    muted: bool

    @property
    def label(self) -> str:
        """What to call it."""
        return self.title


@dataclass(frozen=True, slots=True, kw_only=True)
class Story(Group):
    """The articles about one event or development."""

    topic: str | None
    phase: Phase | None
    """At the end of the listing's period. None if there are no dates."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Topic(Group):
    """A running subject that holds stories."""

    stories: int

    @property
    def label(self) -> str:
        """Its name, or else its first story words."""
        return self.name or ", ".join(self.words[:4]) or self.title


@dataclass(frozen=True, slots=True)
class Growth:
    """A story that has gained reports since some point."""

    story: Story
    """All of it, and not only what it gained."""
    gained: int
    new: bool
    """Whether it had no report before."""


@dataclass(frozen=True, slots=True)
class Burst:
    """Coverage well above what was expected. Its ids lead to their successors.

    It stays as it was raised, but for the fields from `peak` on, which follow the event and are not compared.
    """

    id: str
    scope: Scope
    detected: datetime | None
    story: str | None
    topic: str | None
    title: str
    observed: int
    expected: float
    articles: tuple[str, ...]
    """The keys of those that were counted in `observed`."""
    words: tuple[str, ...]
    start: datetime | None
    peak: datetime | None = field(compare=False)
    """The middle of its busiest hour so far."""
    end: datetime | None = field(compare=False)
    """The time of its last report, or None while it may still go on."""
    reports: int = field(compare=False)
    """Those observed, and the later ones on the same event."""
    activity: tuple[int, ...] = field(compare=False)
    """Those reports in equal spans, from 6 hours before it was raised to 18 hours after."""
    ongoing: bool = field(compare=False)
    """Whether it has not ended, and had a report in the last six hours."""
    name: str | None = field(compare=False)
    """The name that a correction gave its story."""

    @property
    def label(self) -> str:
        """What to call it."""
        return self.name or self.title


@dataclass(frozen=True, slots=True)
class Change:
    """`subject` merged into `other`, or split from it, once the article `after` had arrived."""

    time: datetime | None
    kind: Literal["merge", "split"]
    subject: str
    other: str
    after: str
    correction: str | None = None
    """The id of the correction that did it, if the organiser did not."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    id: str
    time: datetime
    kind: CorrectionKind
    description: str
    """What was done, in the words and names of that moment."""
    subject: str | None
    """The story or topic that it is about now: the one renamed, muted, merged into or moved to."""
    articles: tuple[str, ...]
    """The keys of those that were moved."""
    name: str | None
    undone: bool


@dataclass(frozen=True, slots=True)
class Explanation:
    """Why an article is in its story."""

    how: How
    """A "waiting" one is in a container, with no story yet; a "reorganised" one has left it.

    The hive gives every story by reorganising.
    """
    story: str | None
    placed_in: str | None
    """Its story on arrival, which may since have merged or lost it to another."""
    score: float | None
    """From 0 to 1, how well it fitted the story that it joined."""
    shared_words: tuple[str, ...]
    """The most telling words that it shares with the story's other articles."""
    runner_up: str | None
    runner_up_score: float | None
    routine: bool
    correction: str | None = None
    """The id of the correction that moved it."""


@dataclass(frozen=True, slots=True)
class Count:
    """What one outlet published on one story in one day."""

    day: date | None
    """In UTC."""
    story: str | None
    topic: str | None
    source: str | None
    articles: int
    reports: int


@dataclass(frozen=True, slots=True)
class Overview:
    method: str
    articles: int
    first: datetime | None
    last: datetime | None
    """The end of the stream, from which listings count back."""
    mark: str
    """As `since` in `growth`, or as `as_of`, it names this very point, with the corrections made so far."""
    learning: bool
    """Whether too little is known yet of what is usual for any burst to be raised."""
    bursts_per_day: float
    """About how many are raised at most."""


@dataclass(frozen=True, slots=True)
class Progress:
    stage: Literal["reading", "organising"]
    done: int
    total: int | None


@dataclass(frozen=True, slots=True)
class Pruned:
    before: datetime | None
    articles: int
    """How many lost their text."""
    links: int
    """How many addresses, long gone from their sources, were forgotten."""
    freed: int
    """The bytes that went back to the disk."""
    shared: bool
    """Whether another process was adding. Then the latest articles are spared, and nothing is freed."""


@dataclass(slots=True)
class Added:
    """What one call did with its rows."""

    first_position: int = field(repr=False)
    articles: int = 0
    """How many were stored."""
    reprints: int = 0
    late: int = 0
    """How many were dated too far behind the stream's clock to raise a burst."""
    duplicates: int = 0
    """How many rows were stored already."""
    read_otherwise: int = 0
    """How many of those now gave another title or date, through another layout. What is stored stays."""
    problems: list[Problem] = field(default_factory=list)
    bursts: list[Burst] = field(default_factory=list)

    @property
    def keys(self) -> list[str]:
        """Of the stored articles, in order."""
        return [article_key(self.first_position + offset) for offset in range(self.articles)]
