"""A month of wire headlines as a linked site with a request budget. This set-up was fixed before any tuning.

- The front page lists the newest 20 articles. It links to the 20 before them, and so on.
- An article has its headline, a link to the front page, and five to earlier articles that share its words.
- Each hour allows a tenth as many requests as articles are published in it, fractions carried over. Every
  request counts, they are spread evenly from a seeded offset, and one that is not used is lost.
- A policy sees only the pages that it asks for. The events are read afterwards, to score it.
"""

import json
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple, Protocol

from newshive import Layout
from newshive.demo._related import RelatedIndex
from newshive.moments import HOUR, MINUTE
from newshive.read import read_paths
from newshive.rows import Row

SITE = "https://wire.example"
FRONT = f"{SITE}/"
_LISTED, _BUDGET = 20, 10


class Served(NamedTuple):
    article: Row | None
    links: list[tuple[str, str]]
    """Each one's address and text."""


class Policy(Protocol):
    def choose(self, now: int) -> str | None: ...
    def learn(self, url: str, page: Served, now: int) -> None: ...


class Score(NamedTuple):
    requests: int
    articles: int
    of_events: int
    events: int
    """With at least one article fetched."""
    delay: float
    """The median minutes from the publication of an event's article to its fetch."""


class Wire:
    def __init__(self, rows: list[Row], events: list[set[str]]) -> None:
        self._rows, self._events = rows, events
        self._times = [row.published for row in rows]
        self._related = cache(RelatedIndex(row.title for row in rows).earlier)
        self.of_events = len(set().union(*events))

    @classmethod
    def read(cls, data: Path, month: str) -> "Wire":
        stem = data / "bursts" / f"wire-{month}"
        rows = read_paths([f"{stem}.jsonl.gz"], Layout(), print, lambda _: None)
        events = json.loads(Path(f"{stem}.events.json").read_text())
        return cls(list(rows), [set(event["articles"]) for event in events])

    def replay(self, policy: Policy, seed: int) -> Score:
        requests, delays = 0, dict[str, float]()
        for now in self._slots(seed):
            if url := policy.choose(now):
                requests += 1
                page = self._serve(url, now)
                if page.article:
                    delays.setdefault(page.article.id, (now - page.article.published) / MINUTE)
                    page = page._replace(article=page.article._replace(id=None))
                policy.learn(url, page, now)
        caught = [delays[id] for id in set().union(*self._events) if id in delays]
        events = sum(not event.isdisjoint(delays) for event in self._events)
        return Score(requests, len(delays), len(caught), events, median(caught or [float("nan")]))

    def _slots(self, seed: int) -> Iterator[int]:
        chance, owed = Random(seed), 0
        for hour, published in sorted(Counter(time // HOUR for time in self._times).items()):
            count, owed = divmod(owed + published, _BUDGET)
            offset = chance.random()
            yield from (int((hour + (slot + offset) / count) * HOUR) for slot in range(count))

    def _serve(self, url: str, now: int) -> Served:
        kind, _, number = url.removeprefix(FRONT).partition("/")
        if kind == "articles":
            related = map(self._link, self._related(int(number)))
            return Served(self._rows[int(number)], [(FRONT, "Home"), *related])
        end = int(number) if kind == "before" else bisect_right(self._times, now)
        start = max(0, end - _LISTED)
        older = [(f"{FRONT}before/{start}", "Older")] if start else []
        return Served(None, [*map(self._link, reversed(range(start, end))), *older])

    def _link(self, number: int) -> tuple[str, str]:
        return f"{FRONT}articles/{number}", self._rows[number].title
