"""The store as a reader sees it: now or at a cut in the log, and with the corrections.

`placements` and `filings` hold the organiser's latest decisions. A view keeps whatever differs from them in
three temporary tables of its connection, and writes the SQL that reads both. So nothing stored is changed,
and where nothing differs a view costs nothing.
"""

import json
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from newshive.store import log, schema
from newshive.store.cut import Cut
from newshive.store.database import Database
from newshive.store.memory import Memory
from newshive.store.selection import Selection

T = TypeVar("T")

_OVERLAY = (
    """CREATE TEMP TABLE IF NOT EXISTS {moved} (
        position INTEGER PRIMARY KEY, time INTEGER, source TEXT, original, report, story INTEGER, stored
    )""",
    "CREATE INDEX IF NOT EXISTS temp.{moved}_by_story ON {moved} (story)",
    "CREATE TEMP TABLE IF NOT EXISTS {refiled} (story INTEGER PRIMARY KEY, topic INTEGER)",
    "CREATE INDEX IF NOT EXISTS temp.{refiled}_by_topic ON {refiled} (topic)",
    "CREATE TEMP TABLE IF NOT EXISTS {merged} (part INTEGER PRIMARY KEY, heir INTEGER)",
    "DELETE FROM {merged}",
    "DELETE FROM {moved}",
    "DELETE FROM {refiled}",
)
_REMEMBERED = 400


class Reshaping(NamedTuple):
    """A merge or split, by the organiser or by the correction with that number."""

    position: int
    time: int | None
    merge: bool
    subject: int
    other: int
    correction: int = 0


@dataclass(slots=True)
class Marks:
    """What corrections have done to the stories, or to the topics."""

    names: dict[int, str] = field(default_factory=dict)
    muted: set[int] = field(default_factory=set)
    heirs: dict[int, int] = field(default_factory=dict)
    """For each that a correction left empty, the one that took its articles."""
    reshapings: list[Reshaping] = field(default_factory=list)

    def heir(self, group: int) -> int:
        """Where the corrections so far have led it, which may be itself."""
        while group in self.heirs:
            group = self.heirs[group]
        return group


class View:
    """Get one from `views.view_of`. It is good until its transaction ends or another like it is made."""

    def __init__(self, db: Database, cut: Cut | None, memory: Memory | None = None) -> None:
        self.db, self.cut, self.memory = db, cut, memory or Memory(db)
        self.position = cut.position if cut else log.last_position(db)
        """Of the last article that is known."""
        self.latest = f"({schema.latest(f'number <= {cut.entry}')})" if cut else "latest"
        """A table of each article as it is shown."""
        self.known = f"+position <= {self.position}" if cut else "1"
        """A condition on a table with positions. The plus keeps SQLite on the index that it would choose."""
        self.marks = {"story": Marks(), "topic": Marks()}
        self.moved_by: dict[int, int] = {}
        """The correction that moved each article, by its position."""
        self.subjects: dict[int, int] = {}
        """The story or topic that each correction is about, or 0, by the correction's number."""
        self._memo: dict[Hashable, Any] = {}
        # A page may ask about the past and the present in turn, so each has its own tables.
        when = "then" if cut else "now"
        self.moved, self._refiled, self._merged = f"moved_{when}", f"refiled_{when}", f"merged_{when}"
        self.merged: dict[int, int] = {}
        """Where the articles of each merged story are seen, but for those that were moved one by one."""
        self._any_moved = self._any_refiled = False

    def clear(self) -> None:
        """Takes over the connection's temporary tables. Until then, the view is of what is stored."""
        for statement in _OVERLAY:
            self.db.sql.execute(
                statement.format(moved=self.moved, refiled=self._refiled, merged=self._merged)
            )

    def recall(self, question: Hashable, answer: Callable[[], T]) -> T:
        """Keeps an answer for as long as the view lasts. Only for a view that is complete."""
        if question not in self._memo:
            if len(self._memo) >= _REMEMBERED:
                self._memo.clear()
            self._memo[question] = answer()
        known: T = self._memo[question]
        return known

    def move(self, stories: Iterable[tuple[int, int]]) -> None:
        """Takes pairs of an article's position and the story in which it is seen."""
        if pairs := dict(stories):
            self._any_moved = True
            self.db.sql.execute(
                f"""REPLACE INTO {self.moved} SELECT position, time, source, original, report, value, story
                FROM json_each(?) CROSS JOIN placements ON position = CAST(key AS INTEGER)""",
                (json.dumps(pairs),),
            )

    def refile(self, topics: Iterable[tuple[int, int]]) -> None:
        """Takes pairs of a story and the topic in which it is seen."""
        if pairs := dict(topics):
            self._any_refiled = True
            query = f"REPLACE INTO {self._refiled} SELECT CAST(key AS INTEGER), value FROM json_each(?)"
            self.db.sql.execute(query, (json.dumps(pairs),))

    def merge(self, story: int, heir: int) -> None:
        """All that is seen in one story is seen in the other. The cost does not grow with their size."""
        self.merged = {part: heir if old == story else old for part, old in self.merged.items()}
        self.merged[story] = heir
        self.db.sql.execute(f"UPDATE {self.moved} SET story = ?2 WHERE story = ?1", (story, heir))
        self.db.sql.execute(f"UPDATE {self._merged} SET heir = ?2 WHERE heir = ?1", (story, heir))
        self.db.sql.execute(f"REPLACE INTO {self._merged} VALUES (?, ?)", (story, heir))

    def refilings(self) -> dict[int, int]:
        """The topic of each story that is seen in another than is stored."""
        return (
            dict(zip(*self.db.columns("story, topic", self._refiled), strict=True))
            if self._any_refiled
            else {}
        )

    @property
    def changed(self) -> bool:
        """Whether any article is seen in another story than is stored."""
        return self._any_moved or bool(self.merged)

    @cached_property
    def changed_by_moves(self) -> set[int]:
        """The stories that have lost or gained single articles. Only for a view that is complete."""
        gained, lost = (
            self.db.columns("DISTINCT story, DISTINCT stored", self.moved) if self._any_moved else ([], [])
        )
        return {*gained, *(self.merged.get(story, story) for story in lost)}

    def placements(
        self, columns: str, selection: Selection, condition: str = "1", by_story: bool = False
    ) -> str:
        """A table of the selected articles. Its query takes `selection.parameters`."""
        parts = (f"SELECT {columns} FROM {part}" for part in self.parts(selection, condition, by_story))
        return f"({' UNION ALL '.join(parts)})"

    def parts(self, selection: Selection, condition: str = "1", by_story: bool = False) -> list[str]:
        """The same, as what follows FROM in up to three queries. Apart, they are read twice as fast."""
        where = f"{self.where(selection)} AND {condition}"
        grouped = by_story or selection.story is not None or selection.topic is not None
        stays = self.known + f" AND +position NOT IN (SELECT position FROM {self.moved})" * self._any_moved
        stored = f"placements {'INDEXED BY placements_by_story' * grouped} WHERE {where} AND {stays}"
        parts = [f"{self.moved} WHERE {where}"] * self._any_moved
        if selection.story in self.merged:
            return parts or ["placements WHERE 0"]
        if self.merged and (selection.story is None or selection.story in self.merged.values()):
            stored += f" AND +story NOT IN (SELECT part FROM {self._merged})"
            merged = f"""SELECT position, time, source, original, report, heir AS story FROM {self._merged}
                CROSS JOIN placements INDEXED BY placements_by_story ON placements.story = part"""
            parts.append(f"({merged} WHERE {stays}) WHERE {where}")
        return [stored, *parts]

    def where(self, selection: Selection, story: str = "story") -> str:
        """A condition on rows with a time and a source, whose story is the expression `story`."""
        tests = {
            "since": "time >= :since",
            "until": "time <= :until",
            "story": f"{story} = :story",
            "topic": f"{story} IN ({self.stories_in(':topic')})",
            "source": "source COLLATE NOCASE IN (:source, :outlet)",
        }
        chosen = [test for name, test in tests.items() if getattr(selection, name) is not None]
        return " AND ".join([*chosen, self.audible(selection, story)])

    def audible(self, selection: Selection, story: str) -> str:
        """The condition that leaves out what is muted. What is asked for by its id stays."""
        tests = []
        if not selection.muted and selection.story is None:
            if muted := self.marks["story"].muted:
                tests.append(f"+{story} NOT IN ({listed(muted)})")
            if (muted := self.marks["topic"].muted) and selection.topic is None:
                tests.append(f"+{story} NOT IN ({self.stories_in(listed(muted))})")
        return " AND ".join(tests) or "1"

    def stories_in(self, topics: str) -> str:
        """A query for the stories of the listed topics, some of which may be empty."""
        stored = f"SELECT story FROM filings WHERE topic IN ({topics})"
        if not self._any_refiled:
            return stored
        return f"""{stored} AND +story NOT IN (SELECT story FROM {self._refiled})
            UNION ALL SELECT story FROM {self._refiled} WHERE topic IN ({topics})"""

    def story_of(self, placements: str = "placements") -> str:
        """An expression for the story of a row of the placements table, which goes by that name."""
        stored = f"{placements}.story"
        if self.merged:
            stored = f"ifnull((SELECT heir FROM {self._merged} WHERE part = {stored}), {stored})"
        moved = f"SELECT moved.story FROM {self.moved} AS moved WHERE moved.position = {placements}.position"
        return f"ifnull(({moved}), {stored})" if self._any_moved else stored

    def topic_of(self, story: str) -> str:
        """An expression for the topic of a story, or 0. A column in `story` needs its table's name."""
        tables = [self._refiled, "filings"] if self._any_refiled else ["filings"]
        looks = (f"(SELECT topic FROM {table} WHERE {table}.story = {story})" for table in tables)
        return f"coalesce({', '.join(looks)}, 0)"


def listed(numbers: Iterable[int]) -> str:
    """What stands between the brackets of SQL's IN."""
    return ",".join(map("{:d}".format, numbers))
