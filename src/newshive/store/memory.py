"""What a connection has read of the stored stories and headlines, kept from one write to the next.

A write touches few stories, and the ends of the log and of the changes tell which. Only those are read again.
"""

import json
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from newshive.changes import ARTICLE_MOVED, STORY_FILED, STORY_MERGED, TOPIC_MERGED
from newshive.store.database import Database
from newshive.store.members import COLUMNS, Members

_ARTICLES = 120_000
"""How many are kept. With more, all are forgotten."""
_FAR_BEHIND = 20_000
"""After so many articles or changes, little that was read is still of use."""
_NOBODY = Members.joined([])

Counts = tuple[int, int, int]
"""Reports, originals and articles."""


@dataclass(slots=True)
class Tally:
    """Each story's counts from a moment on."""

    since: int | None
    counts: dict[int, Counts]
    stale: set[int] = field(default_factory=set)


class _Reach(NamedTuple):
    rebuilds: int
    position: int
    change: int
    entry: int


_REACH = """SELECT ifnull((SELECT value FROM meta WHERE name = 'rebuilds'), 0),
    (SELECT ifnull(max(position), 0) FROM placements), (SELECT ifnull(max(number), 0) FROM changes),
    (SELECT ifnull(max(number), 0) FROM entries)"""


class Memory:
    """It knows nothing of corrections or of the past, which are a view's matter."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._reach: _Reach | None = None
        self.headlines: dict[int, str] = {}
        """By position, as last revised."""
        self._forget_decisions()

    def _forget_decisions(self) -> None:
        self.tallies: list[Tally] = []
        self.findings: dict[Hashable, tuple[set[int], Any]] = {}
        """Answers, each with the stories whose merging or refiling would outdate it."""
        self._members: dict[int, Members] = {}
        self._articles = 0
        self._filings: dict[int, int] | None = None

    def catch_up(self) -> None:
        """Forgets whatever has been outdated since the last call."""
        then, self._reach = self._reach, (now := _Reach(*self._db.sql.execute(_REACH).fetchone()))
        if then is None or then == now:
            return
        revised = f"entries WHERE number > {then.entry} AND +kind = 'revision'"
        for position in self._db.columns("article", revised)[0]:
            self.headlines.pop(position, None)
        behind = max(now.position - then.position, now.change - then.change)
        if now.rebuilds != then.rebuilds or behind > _FAR_BEHIND:
            self._forget_decisions()
        else:
            self._follow(then)

    def _follow(self, then: _Reach) -> None:
        changes = self._db.rows("kind, subject, other", f"changes WHERE number > {then.change}")
        if any(kind == ARTICLE_MOVED for kind, _, _ in changes):  # It does not tell from which story.
            self._forget_decisions()
            return
        touched = set(self._db.columns("story", f"placements WHERE position > {then.position}")[0])
        touched.update(story for kind, *both in changes if kind == STORY_MERGED for story in both)
        for story in touched:
            self._articles -= len(self._members.pop(story, _NOBODY).positions)
        for tally in self.tallies:
            tally.stale |= touched
        shifted = {story for kind, story, _ in changes if kind in (STORY_MERGED, STORY_FILED)}
        heirs = [heir for kind, _, heir in changes if kind == TOPIC_MERGED]
        among = "IN (SELECT value FROM json_each('{}'))".format
        filed = self._filed(f"story {among(sorted(shifted))} OR topic {among(heirs)}")
        if self._filings is not None:
            self._filings.update(dict.fromkeys(shifted, 0) | filed)
        shifted.update(filed)
        self.findings = {key: found for key, found in self.findings.items() if shifted.isdisjoint(found[0])}

    @property
    def filings(self) -> dict[int, int]:
        """Each story's topic."""
        if self._filings is None:
            self._filings = self._filed("1")
        return self._filings

    def _filed(self, condition: str) -> dict[int, int]:
        return dict(zip(*self._db.columns("story, topic", f"filings WHERE {condition}"), strict=True))

    def members(self, stories: Collection[int]) -> list[Members]:
        """All the articles of each."""
        if self._articles > _ARTICLES:
            self._members, self._articles = {}, 0
        if missing := [story for story in stories if story not in self._members]:
            rows = "json_each(:stories) CROSS JOIN placements INDEXED BY placements_by_story ON story = value"
            columns, start = self._db.columns(COLUMNS, rows, {"stories": json.dumps(missing)}), 0
            # An outlet's name would otherwise be held once for each of its articles.
            columns[3] = list(map({}.setdefault, columns[3], columns[3]))
            self._members.update(dict.fromkeys(missing, _NOBODY))
            for story, run in groupby(columns[4]):  # The join gives one story after another.
                end = start + len(list(run))
                self._members[story], start = Members(*(column[start:end] for column in columns)), end
            self._articles += start
        return [self._members[story] for story in stories]
