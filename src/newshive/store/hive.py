"""The hive's graph, a page to a row, and what its agents did."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass
from typing import Any

from newshive.store.database import Database
from newshive.store.table import Table
from newshive.swarming import Dance

KEPT_TURNS = 3000

StoredTurn = tuple[int, int | None, int, int, int]
"""A turn's number and time, and the agents that foraged, danced and observed."""


@dataclass(slots=True, kw_only=True)
class StoredPage:
    number: int
    url: str | None
    label: str
    article: int | None
    fetched: int | None
    """When it was last asked for, with or without success."""
    etag: str | None
    last_modified: str | None
    links: list[int]
    words: dict[str, float]
    """The relevance of each story word that an agent found here."""
    ties: list[tuple[int, str, float]]
    """Another page, the word that they share, and the weight. Both pages hold the tie."""


_PAGES = Table("hive_pages", StoredPage, ("links", "words", "ties"))
save_page = _PAGES.save


def pages(db: Database) -> list[StoredPage]:
    return _PAGES.where(db, "1 ORDER BY number")


def last_article(db: Database) -> int:
    """The last position that the graph has taken in, or 0 if there is no graph."""
    return db.value("SELECT max(article) FROM hive_pages") or 0


def pages_of(db: Database, articles: Iterable[int]) -> list[StoredPage]:
    return _PAGES.where(db, "article IN (SELECT value FROM json_each(?))", json.dumps(list(articles)))


def unvisited(db: Database, numbers: Iterable[int]) -> list[StoredPage]:
    condition = "number IN (SELECT value FROM json_each(?)) AND fetched IS NULL AND article IS NULL"
    return _PAGES.where(db, condition, json.dumps(list(numbers)))


def texts(db: Database, after: int = 0) -> Iterator[tuple[int, str | None, str, str, list[object]]]:
    """Each later article's position, address, title, text and links."""
    query = """SELECT position, url, title, substr(text, 1, 8000),
        iif(json_valid(extra) AND json_type(extra, '$.links') = 'array', json_extract(extra, '$.links'), '[]')
        FROM latest WHERE position > ? ORDER BY position"""
    for position, url, title, text, links in db.sql.execute(query, (after,)):
        yield position, url, title, text, json.loads(links)


def placements(db: Database) -> list[tuple[int, int]]:
    """Each article's story and the article that it reprints, in the order of the log."""
    return db.sql.execute("SELECT story, original FROM placements ORDER BY position").fetchall()


def save_words(db: Database, words: Iterable[tuple[str, float, int]]) -> None:
    """Each with the sum of its relevance over all visits, and their number."""
    db.sql.executemany("REPLACE INTO hive_words VALUES (?,?,?)", words)


def words(db: Database) -> list[tuple[str, float, int]]:
    return db.sql.execute("SELECT word, relevance, visits FROM hive_words ORDER BY word").fetchall()


def popularity(db: Database, word: str) -> float | None:
    found: float | None = db.value("SELECT relevance / visits FROM hive_words WHERE word = ?", word)
    return found


def save_turns(db: Database, turns: Iterable[StoredTurn]) -> None:
    db.sql.executemany("REPLACE INTO hive_turns VALUES (?,?,?,?,?)", turns)
    db.sql.execute("DELETE FROM hive_turns WHERE number <= ?", (last_turn(db) - KEPT_TURNS,))


def last_turn(db: Database) -> int:
    return db.value("SELECT max(number) FROM hive_turns") or 0


def turns(db: Database) -> list[StoredTurn]:
    return db.sql.execute("SELECT * FROM hive_turns ORDER BY number").fetchall()


def save_dances(db: Database, dances: Iterable[Dance]) -> None:
    remember(db, "dances", list(map(astuple, dances)))


def dances(db: Database) -> tuple[Dance, ...]:
    return tuple(Dance(*dance) for dance in recalled(db, "dances") or ())


def remember(db: Database, name: str, value: object) -> None:
    db.set_meta(f"hive_{name}", json.dumps(value))


def recalled(db: Database, name: str) -> Any:
    return json.loads(db.meta(f"hive_{name}") or "null")
