"""What the Python API returns about the hive and the graph of articles. Times are in UTC."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from newshive.following import Failure

TURNS = 500
"""Of a crawl, unless the user says otherwise."""

Membership = Literal["clustering", "eigenvector", "degree"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Node:
    id: str
    """An article's key, `u12` for a link's target that has not been fetched, or `w:` and a story word."""
    kind: Literal["article", "unvisited", "word"]
    label: str
    story: str | None
    """For a word or a link's target, the story of most of its articles."""
    topic: str | None
    published: datetime | None = None
    url: str | None = None
    popularity: float | None = None
    """Of a word, from 0 to 1: its mean relevance, or the share of its story's headlines that hold it."""


@dataclass(frozen=True, slots=True)
class Edge:
    source: str
    target: str
    kind: Literal["hyperlink", "relevance", "shared word"]
    """A relevance edge leads from an article to a word. A shared word ties two articles."""
    weight: float


@dataclass(frozen=True, slots=True)
class Graph:
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]


@dataclass(frozen=True, slots=True)
class Dance:
    """A word that agents carried at the last turn or, where `watch` forages without them, a rising one."""

    word: str
    dancers: int
    foragers: int
    popularity: float


@dataclass(frozen=True, slots=True)
class Turn:
    """How many agents had each task."""

    number: int
    time: datetime | None
    """None for a turn on an archive."""
    foraging: int
    dancing: int
    observing: int


@dataclass(frozen=True, slots=True)
class HiveView(Graph):
    """The leading part of the graph. `turns` is empty where no agents have worked."""

    dances: tuple[Dance, ...]
    """The most danced for first."""
    turns: tuple[Turn, ...]
    """The latest, oldest first."""


@dataclass(slots=True, kw_only=True)
class Crawled:
    """How far a crawl has come. The counts are those of this call."""

    turn: Turn | None = None
    turns_left: int
    dances: tuple[Dance, ...] = ()
    requests: int = 0
    """For pages. Those for robots.txt and after redirects are not counted."""
    articles: int = 0
    revisions: int = 0
    failures: list[Failure] = field(default_factory=list)
    halted: str | None = None
    """Why its sites allowed it to go no further. The turns that are left are kept."""
