"""One crawl of a labelled stream through the local newsroom, and the hive paper's measures of it."""

import io
import json
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, get_args
from unittest.mock import patch

from lxml import etree

from newshive import Hive, Layout, Newshive, Story, Turn
from newshive.collect.network import Network
from newshive.demo.newsroom import Newsroom
from newshive.read import read_paths
from newshive.rows import Row
from newshive.swarming import TURNS, Membership

SETS = ("topics/threads", "stories/syndicated")
LEAST_PRECISION, MOST_COMMUNITIES = 0.8, 3
"""The second is a multiple of the true number."""

_AFTER_ALL = 4_000_000_000
_WINDOW = 10


class Trial(NamedTuple):
    """The first three have an item for each fetched article."""

    true: list[str]
    found: list[str | None]
    memberships: dict[str, list[float]]
    stories: Sequence[Story]
    turns: Sequence[Turn]


def read_set(data: Path, name: str) -> list[Row]:
    return list(read_paths([data / f"{name}.jsonl.gz"], Layout(label="gold"), print, lambda _: None))


# On a busy machine the newsroom can answer late, and a crawl that leaves it behind is not repeatable.
@patch("newshive.hive.errands._PROMPT", 60)
def crawl(rows: Sequence[Row], settings: Hive, turns: int = TURNS) -> Trial:
    """The whole stream is published, and no page of the newsroom shows a label."""
    newsroom = Newsroom(rows, lambda: _AFTER_ALL)
    with Network(0) as servers, servers.entered(newsroom), Newshive(method=settings) as news:
        news.crawl(*newsroom.sites.values(), turns=turns, delay=0, clock=lambda: _AFTER_ALL)
        articles, graphml = news.articles(), io.BytesIO()
        news.export("graph", graphml)
        nodes = {node.get("id"): node for node in etree.fromstring(graphml.getvalue()).iter("{*}node")}
        return Trial(
            [json.loads(newsroom.row_at(article.url).extra)["gold"] for article in articles],
            [article.story for article in articles],
            {
                name: [float(nodes[article.key].findtext(f"*[@key='{name}']")) for article in articles]
                for name in get_args(Membership)
            },
            news.stories(since=None, limit=None),
            news.hive(limit=0).turns,
        )


def correct(true: Sequence[Hashable], found: Sequence[Hashable]) -> list[bool]:
    """Whether each article has the true story of most of its community. One with no community is wrong."""
    members = defaultdict(Counter)
    for own, community in zip(true, found, strict=True):
        members[community][own] += 1
    return [
        community is not None and own == members[community].most_common(1)[0][0]
        for own, community in zip(true, found, strict=True)
    ]


def precision_and_recall(
    right: Sequence[bool], memberships: Sequence[float], threshold: float
) -> tuple[float, float]:
    """Section 4.2: the correct and certain articles, as shares of the certain and of the correct."""
    certain = [one for one, membership in zip(right, memberships, strict=True) if membership >= threshold]
    return (fmean(certain) if certain else float("nan")), sum(certain) / sum(right)


def running_deviation(counts: Sequence[int]) -> float:
    """Section 4.3: from the mean of each turn and the nine after it."""
    starts = range(len(counts) - _WINDOW + 1)
    return fmean((counts[at] - fmean(counts[at : at + _WINDOW])) ** 2 for at in starts) ** 0.5
