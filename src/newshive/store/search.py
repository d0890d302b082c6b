"""Full-text search. Indexing would slow `run`, so each search first indexes what came since the last."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from newshive.errors import InputError, StoreError
from newshive.script import UNSPACED
from newshive.store.database import PATIENCE, Database
from newshive.store.log import last_position
from newshive.store.schema import SEARCH_TABLE
from newshive.store.selection import Selection

_STEP = 2000
_MOST_TERMS = 200
_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
_NOT = re.compile(r"(?<!\S)NOT +")
_TERM = re.compile(r'(-?)(?:["“]([^"”]*)["”]|([^\s"“”]+))')


def find(db: Database, words: str, selection: Selection, limit: int | None) -> list[int]:
    """The positions of the articles that match, newest first."""
    parameters = selection.parameters | {"match": _expression(words), "limit": -1 if limit is None else limit}
    # A reader never waits: while the file is busy or read-only, the rest is indexed for this search alone.
    with suppress(StoreError):
        _catch_up(db)
    with db.reading():
        db.sql.execute(f"CREATE VIRTUAL TABLE temp.unsaved USING {SEARCH_TABLE}")
        _index(db, "unsaved", db.meta("searchable") or 0, last_position(db))
        query = f"""SELECT position FROM placements WHERE {selection.where} AND position IN
            (SELECT rowid FROM search(:match) UNION ALL SELECT rowid FROM unsaved(:match))
            ORDER BY time DESC, position DESC LIMIT :limit"""
        found = [position for (position,) in db.sql.execute(query, parameters)]
        db.sql.execute("DROP TABLE unsaved")
    return found


@contextmanager
def reindexing(db: Database, position: int) -> Iterator[None]:
    """Goes around a change to an article's words. The caller holds the transaction."""
    indexed = position <= (db.meta("searchable") or 0)
    if indexed:
        # The index keeps no text, so it must be told the very words that it is to forget.
        words = db.sql.execute("SELECT title, text FROM latest WHERE position = ?", (position,)).fetchone()
        db.sql.execute(
            "INSERT INTO search (search, rowid, title, text) VALUES ('delete', ?, ?, ?)",
            (position, *map(_spaced, words)),
        )
    yield
    if indexed:
        _index(db, "search", position - 1, position)


def _catch_up(db: Database) -> None:
    with db.reading():
        last = last_position(db)
        done = db.meta("searchable") or 0
    if last - done > 10 * _STEP:
        logging.getLogger("newshive").info(f"Indexing {last - done:,} articles for search, once.")
    db.sql.execute("PRAGMA busy_timeout = 0")
    try:
        while done < last:
            with db.writing():
                start = db.meta("searchable") or 0
                done = max(start, min(start + _STEP, last))
                _index(db, "search", start, done)
                db.set_meta("searchable", done)
    finally:
        db.sql.execute(f"PRAGMA busy_timeout = {PATIENCE * 1000}")


def _index(db: Database, table: str, after: int, last: int) -> None:
    rows = db.sql.execute(
        "SELECT position, title, text FROM latest WHERE position > ? AND position <= ?", (after, last)
    )
    db.sql.executemany(
        f"INSERT INTO {table} (rowid, title, text) VALUES (?, ?, ?)",
        ((position, _spaced(title), _spaced(text)) for position, title, text in rows),
    )


def _spaced(text: str) -> str:
    """Where a script has no spaces each character is a token, so that a word is found as a phrase."""
    return text if text.isascii() else _UNSPACED_LETTER.sub(r" \g<0> ", unicodedata.normalize("NFKC", text))


def _expression(words: str) -> str:
    """Every term is quoted, so that nothing the user types is read as FTS5's syntax."""
    wanted: list[str] = []
    unwanted: list[str] = []
    for minus, phrase, word in _TERM.findall(_NOT.sub("-", words)):
        if word == "OR" and wanted:
            wanted[-1] += " OR "
        elif word != "AND" and any(map(str.isalnum, phrase + word)):
            text = "".join(letter if letter.isprintable() else " " for letter in _spaced(phrase + word))
            term = '"' + text.replace('"', " ") + '"' + "*" * word.endswith("*")
            if minus:
                unwanted.append(term)
            elif wanted and wanted[-1].endswith(" OR "):
                wanted[-1] += term
            else:
                wanted.append(term)
    if not wanted or len(words.split()) > _MOST_TERMS:
        raise InputError(
            f'A search needs from 1 to {_MOST_TERMS} words to look for, such as: ebola "new york" -dallas'
        )
    required = " AND ".join(f"({choice.removesuffix(' OR ')})" for choice in wanted)
    return " NOT ".join([f"({required})", *unwanted])
