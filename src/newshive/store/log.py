"""Appends articles with what was decided about them, and reads both back for a replay."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import NamedTuple

from newshive.changes import STORY_FILED, STORY_MERGED
from newshive.errors import BusyError
from newshive.methods import Method
from newshive.moments import UNDATED
from newshive.raised import PER_DAY, Findings
from newshive.rows import DIGEST_SIZE, Row
from newshive.store import schema
from newshive.store.bulk import insert, insert_rows
from newshive.store.database import Database
from newshive.store.effects import carry_out


class Decisions(NamedTuple):
    """The lists down to `clocks` have an item for each article."""

    times: list[int]
    originals: list[int]
    reports: list[int]
    stories: list[int]
    scores: list[float]
    runners_up: list[int]
    runner_up_scores: list[float]
    clocks: list[int]
    changes: list[list[int]]
    findings: Findings
    late: int
    """How many of the articles were dated too far behind the clock to raise a burst."""


class Logged(NamedTuple):
    title: str
    text: str
    source: str | None
    published: int | None
    seen: int | None
    backfill: bool
    placed: int
    story: int
    topic: int


def last_position(db: Database) -> int:
    return db.value("SELECT max(position) FROM articles") or 0


def next_burst(db: Database) -> int:
    return (db.value("SELECT max(id) FROM bursts") or 0) + 1


def known(db: Database, digests: Sequence[bytes]) -> dict[bytes, tuple[str, int | None]]:
    """The title and date that were stored for each of these rows that was seen before."""
    # One blob is bound far faster than thousands, and in order they read each page of the index once.
    query = f"""SELECT digest, title, published FROM json_each(?2) CROSS JOIN articles
        ON digest = substr(?1, value, {DIGEST_SIZE})"""
    joined = b"".join(sorted(digests))
    starts = json.dumps([*range(1, len(joined), DIGEST_SIZE)])
    return {digest: (title, date) for digest, title, date in db.sql.execute(query, (joined, starts))}


def digest_at(db: Database, position: int) -> bytes | None:
    digest: bytes | None = db.value("SELECT digest FROM articles WHERE position = ?", position)
    return digest


def position_of(db: Database, digest: bytes) -> int:
    return db.value("SELECT position FROM articles WHERE digest = ?", digest) or 0


def append(db: Database, first_position: int, rows: Sequence[Row], decided: Decisions) -> None:
    """The caller holds the transaction."""
    columns: dict[str, Sequence[object]] = dict(zip(Row._fields, zip(*rows, strict=True), strict=True))
    columns["backfill"] = [int(row.backfill) for row in rows]
    insert(db, "articles", columns)
    if last_position(db) != first_position + len(rows) - 1:  # Its lock file was deleted.
        raise BusyError(
            f"Another process has added to {db.path}. Run the command again when it has finished."
        )
    record(db, first_position, rows, decided)


def record(db: Database, first_position: int, rows: Sequence[Row], decided: Decisions) -> None:
    """What was decided about articles that are in the log. The caller holds the transaction."""
    placements: dict[str, Sequence[object]] = {
        "position": range(first_position, first_position + len(rows)),
        "time": _dated(decided.times),
        "source": [row.source for row in rows],
        "original": decided.originals,
        "report": decided.reports,
        "story": decided.stories,
        "placed": decided.stories,
        "score": decided.scores,
        "runner_up": decided.runners_up,
        "runner_up_score": decided.runner_up_scores,
        "clock": _dated(decided.clocks),
    }
    insert(db, "placements", placements)
    carry_out(db, decided.changes)
    db.sql.executemany(
        f"INSERT INTO bursts VALUES (NULL, ?, ?, nullif(?, {UNDATED}), ?, ?, ?, ?)",
        [(*burst[:-1], json.dumps(burst.articles)) for burst in decided.findings.bursts],
    )
    insert_rows(db, "sequels", ("raiser", "position"), decided.findings.sequels)
    if decided.findings.learned:
        db.sql.execute("INSERT OR IGNORE INTO meta VALUES ('learned', ?)", (decided.findings.learned,))
    db.set_meta("clock", None if decided.clocks[-1] == UNDATED else decided.clocks[-1])


def _dated(times: list[int]) -> Sequence[int | None]:
    return [None if time == UNDATED else time for time in times] if UNDATED in times else times


def set_method(db: Database, method: Method) -> None:
    db.set_meta("method", json.dumps({"name": method.name, **asdict(method)}))


def bursts_per_day(db: Database) -> float:
    return float(db.meta("bursts_per_day") or PER_DAY)


def forget_decisions(db: Database) -> None:
    for table in schema.DECIDED:
        db.sql.execute(f"DELETE FROM {table}")
    db.sql.execute("DELETE FROM meta WHERE name = 'learned' OR name GLOB 'snapshot_*' OR name GLOB 'hive_*'")
    db.set_meta("rebuilds", (db.meta("rebuilds") or 0) + 1)  # It tells readers to forget them too.


def rows(db: Database, text_limit: int) -> Iterator[Row]:
    """As they were first logged, with only the fields that grouping reads."""
    query = """SELECT digest, NULL, NULL, source, title, substr(text, 1, ?), published, NULL, seen, backfill
        FROM articles ORDER BY position"""
    return map(Row._make, db.sql.execute(query, (text_limit,)))


def read_after(db: Database, position: int, text_limit: int) -> Iterator[Logged]:
    rows = db.sql.execute(
        """SELECT title, substr(text, 1, ?), articles.source, published, seen, backfill,
            placed, story, ifnull(topic, 0)
        FROM articles JOIN placements USING (position) LEFT JOIN filings USING (story)
        WHERE position > ? ORDER BY position""",
        (text_limit, position),
    )
    return map(Logged._make, rows)


def changes_after(db: Database, position: int) -> list[list[int]]:
    # Changes are numbered in the order of their positions, so this reads only the tail.
    newest_first = db.sql.execute("SELECT position, kind, subject, other FROM changes ORDER BY number DESC")
    tail = []
    for change in newest_first:
        if change[0] <= position:
            break
        tail.append(list(change))
    newest_first.close()
    return tail[::-1]


def next_id(db: Database, level: str) -> int:
    """The lowest story or topic id above all that were ever used."""
    named = "SELECT ifnull(max({}), 0) FROM changes WHERE kind = {}"
    if level == "topic":
        return int(db.value(named.format("other", STORY_FILED))) + 1
    # A story that has lost all its articles was merged into another.
    held = db.value("SELECT ifnull(max(story), 0) FROM placements")
    return int(max(held, db.value(named.format("subject", STORY_MERGED)))) + 1
