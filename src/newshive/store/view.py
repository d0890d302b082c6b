"""The store as a reader sees it: now or at a cut in the log, and with the corrections.

`placements` and `filings` hold the organiser's latest decisions. A view keeps whatever differs from them in
two temporary tables of its connection, and writes the SQL that reads both. So nothing stored is changed,
and where nothing differs a view costs nothing.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from newshive.store import log, schema
from newshive.store.cut import Cut
from newshive.store.database import Database
from newshive.store.selection import Selection

_OVERLAY = (
    """CREATE TEMP TABLE IF NOT EXISTS moved
        (position INTEGER PRIMARY KEY, time INTEGER, source TEXT, original, report, story INTEGER)""",
    "CREATE INDEX IF NOT EXISTS temp.moved_by_story ON moved (story)",
    "CREATE TEMP TABLE IF NOT EXISTS refiled (story INTEGER PRIMARY KEY, topic INTEGER)",
    "CREATE INDEX IF NOT EXISTS temp.refiled_by_topic ON refiled (topic)",
    "DELETE FROM moved",
    "DELETE FROM refiled",
)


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


class View:
    """Get one from `views.view_of`. It is good until its transaction ends or another view is made."""

    def __init__(self, db: Database, cut: Cut | None) -> None:
        self.db, self.cut = db, cut
        self.position = cut.position if cut else log.last_position(db)
        """Of the last article that is known."""
        self.latest = f"({schema.latest(f'number <= {cut.entry}')})" if cut else "latest"
        """A table of each article as it is shown."""
        self.known = f"+position <= {self.position}" if cut else "1"
        """A condition on a table with positions. The plus keeps SQLite on the index that it would choose."""
        self.marks = {"story": Marks(), "topic": Marks()}
        self.moved_by: dict[int, int] = {}
        """The correction that moved each article, by its position."""
        self.memo: dict[object, Any] = {}
        """For answers that hold as long as the view does."""
        self._moved = self._refiled = False

    def clear(self) -> None:
        """Takes over the connection's temporary tables. Until then, the view is of what is stored."""
        for statement in _OVERLAY:
            self.db.sql.execute(statement)

    def move(self, stories: Iterable[tuple[int, int]]) -> None:
        """Takes pairs of an article's position and the story in which it is seen."""
        for story, positions in _by_second(stories):
            self._moved = True
            self.db.sql.execute(
                """REPLACE INTO moved SELECT position, time, source, original, report, ?
                FROM json_each(?) CROSS JOIN placements ON position = value""",
                (story, positions),
            )

    def refile(self, topics: Iterable[tuple[int, int]]) -> None:
        """Takes pairs of a story and the topic in which it is seen."""
        for topic, stories in _by_second(topics):
            self._refiled = True
            self.db.sql.execute("REPLACE INTO refiled SELECT value, ? FROM json_each(?)", (topic, stories))

    def placements(self, columns: str, selection: Selection, condition: str = "1") -> str:
        """A table of the selected articles. Its query takes `selection.parameters`."""
        where = f"{self.where(selection)} AND {condition}"
        grouped = selection.story is not None or selection.topic is not None
        stored = f"""SELECT {columns} FROM placements {"INDEXED BY placements_by_story" * grouped}
            WHERE {where} AND {self.known}"""
        if not self._moved:
            return f"({stored})"
        return f"""({stored} AND +position NOT IN (SELECT position FROM moved)
            UNION ALL SELECT {columns} FROM moved WHERE {where})"""

    def where(self, selection: Selection, story: str = "story") -> str:
        """A condition on rows with a time and a source, whose story is the expression `story`."""
        tests = {
            "since": "time >= :since",
            "until": "time <= :until",
            "story": f"{story} = :story",
            "topic": f"{story} IN ({self.stories_in(':topic')})",
            "source": "source = :source COLLATE NOCASE",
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
        if not self._refiled:
            return stored
        return f"""{stored} AND +story NOT IN (SELECT story FROM refiled)
            UNION ALL SELECT story FROM refiled WHERE topic IN ({topics})"""

    def story_of(self, placements: str = "placements") -> str:
        """An expression for the story of a row of the placements table, which goes by that name."""
        stored = f"{placements}.story"
        moved = f"SELECT moved.story FROM moved WHERE moved.position = {placements}.position"
        return f"ifnull(({moved}), {stored})" if self._moved else stored

    def topic_of(self, story: str) -> str:
        """An expression for the topic of a story, or 0. A column in `story` needs its table's name."""
        tables = ["refiled", "filings"] if self._refiled else ["filings"]
        looks = (f"(SELECT topic FROM {table} WHERE {table}.story = {story})" for table in tables)
        return f"coalesce({', '.join(looks)}, 0)"


def listed(numbers: Iterable[int]) -> str:
    """What stands between the brackets of SQL's IN."""
    return ",".join(map("{:d}".format, numbers))


def _by_second(pairs: Iterable[tuple[int, int]]) -> list[tuple[int, str]]:
    firsts = defaultdict(list)
    for first, second in pairs:
        firsts[second].append(first)
    return [(second, json.dumps(numbers)) for second, numbers in firsts.items()]
