"""Full-text search. Indexing would slow `run`, so each search first indexes what came since the last."""

import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from newshive.errors import InputError, StoreError
from newshive.script import UNSPACED
from newshive.store.database import PATIENCE, Database
from newshive.store.log import last_position
from newshive.store.schema import SEARCH_TABLE
from newshive.store.selection import Page, Selection
from newshive.store.view import View, listed

_STEP = 2000
_MOST_TERMS = 200
_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
_NOT = re.compile(r"(?<!\S)NOT +")
_TERM = re.compile(r'(-?)(?:["“]([^"”]*)["”]|([^\s"“”]+))')


def find(view: View, match: str, selection: Selection, page: Page) -> list[int]:
    """The positions of the articles that match, newest first. Call `catch_up` before the view is made."""
    db = view.db
    saved = min(db.meta("searchable") or 0, view.position)
    # The index holds each article's latest words, which a view of the past may not know.
    query = f"SELECT article FROM entries WHERE kind = 'revision' AND number > ? AND article <= {saved}"
    revised = listed({at for (at,) in db.sql.execute(query, (view.cut.entry,))} if view.cut else ())
    matches = f"SELECT rowid FROM search(:match) WHERE rowid <= {saved} AND rowid NOT IN ({revised})"
    if unsaved := revised or saved < view.position:
        db.sql.execute(f"CREATE VIRTUAL TABLE temp.unsaved USING {SEARCH_TABLE}")
        _index(db, "unsaved", _between(saved, view.position), view.latest)
        _index(db, "unsaved", f"position IN ({revised})", view.latest)
        matches += " UNION ALL SELECT rowid FROM unsaved(:match)"
    query = f"""SELECT position FROM placements NOT INDEXED
        WHERE {view.where(selection, view.story_of())} AND position IN ({matches})
        ORDER BY time DESC, position DESC {page.sql}"""
    found = [position for (position,) in db.sql.execute(query, selection.parameters | {"match": match})]
    if unsaved:
        db.sql.execute("DROP TABLE unsaved")
    return found


def catch_up(db: Database) -> None:
    """A reader never waits: while the file is busy or read-only, `find` indexes the rest for itself."""
    with suppress(StoreError):
        _catch_up(db)


def among(db: Database, words: str, positions: Sequence[int]) -> list[int]:
    """Those of these articles that match, in order. The caller holds the transaction."""
    match, found = expression(words), []
    db.sql.execute(f"CREATE VIRTUAL TABLE IF NOT EXISTS temp.tried USING {SEARCH_TABLE}")
    for start in range(0, len(positions), _STEP):
        db.sql.execute("INSERT INTO tried (tried) VALUES ('delete-all')")
        _index(db, "tried", f"position IN ({listed(positions[start : start + _STEP])})")
        found += [at for (at,) in db.sql.execute("SELECT rowid FROM tried(?) ORDER BY rowid", (match,))]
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
        _index(db, "search", _between(position - 1, position))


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
                _index(db, "search", _between(start, done))
                db.set_meta("searchable", done)
    finally:
        db.sql.execute(f"PRAGMA busy_timeout = {PATIENCE * 1000}")


def _between(after: int, last: int) -> str:
    return f"position > {after:d} AND position <= {last:d}"


def _index(db: Database, table: str, condition: str, shown: str = "latest") -> None:
    insert = f"INSERT INTO {table} (rowid, title, text)"
    select = f"SELECT position, title, text FROM {shown} WHERE ({condition})"
    # ASCII needs no spacing. It goes in one statement, which leaves the GIL to a server's other threads.
    plain = "length(title || text) = length(CAST(title || text AS BLOB))"
    db.sql.execute(f"{insert} {select} AND {plain}")
    db.sql.executemany(
        f"{insert} VALUES (?, ?, ?)",
        (
            (at, _spaced(title), _spaced(text))
            for at, title, text in db.sql.execute(f"{select} AND NOT {plain}")
        ),
    )


def _spaced(text: str) -> str:
    """Where a script has no spaces each character is a token, so that a word is found as a phrase."""
    return text if text.isascii() else _UNSPACED_LETTER.sub(r" \g<0> ", unicodedata.normalize("NFKC", text))


def sought(words: str) -> list[str]:
    """The words and phrases that a search asks for."""
    found = _TERM.findall(_NOT.sub("-", words))
    return [
        phrase + word.rstrip("*") for minus, phrase, word in found if not minus and word not in ("OR", "AND")
    ]


def expression(words: str) -> str:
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
