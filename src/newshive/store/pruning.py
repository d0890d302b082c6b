"""Drops what is old and bulky. The caller holds the transaction."""

from newshive.script import headline
from newshive.store import search
from newshive.store.database import Database

_LISTED = 3000
"""A source lists no more items than this, so it will not offer an older one again."""


def older(db: Database, before: int, last_position: int) -> list[int]:
    query = "SELECT position FROM placements WHERE time < ? AND +position <= ? ORDER BY position"
    return [position for (position,) in db.sql.execute(query, (before, last_position))]


def drop_text(db: Database, position: int) -> bool:
    """From the article and its revisions. Returns whether there was any."""
    query = """SELECT NULL, title, text FROM articles WHERE position = ?1 UNION ALL
        SELECT number, json_extract(detail, '$.title'), json_extract(detail, '$.text') FROM entries
        WHERE kind = 'revision' AND article = ?1"""
    # With no title, the first sentence is all that stands for an article in a list.
    cuts = [
        (number, kept)
        for number, title, text in db.sql.execute(query, (position,)).fetchall()
        if (kept := "" if title else headline(title, text)) != text
    ]
    if not cuts:
        return False
    with search.reindexing(db, position):
        for number, kept in cuts:
            if number is None:
                db.sql.execute("UPDATE articles SET text = ? WHERE position = ?", (kept, position))
            else:
                query = "UPDATE entries SET detail = json_set(detail, '$.text', ?) WHERE number = ?"
                db.sql.execute(query, (kept, number))
    db.set_meta("pruned", 1)
    return True


def drop_links(db: Database, before: int) -> int:
    query = f"""DELETE FROM links WHERE rowid IN (
        SELECT id FROM (
            SELECT rowid AS id, max(seen, changed) AS time, due IS NULL AND NOT ready AS settled,
                row_number() OVER (PARTITION BY source ORDER BY seen DESC, changed DESC) AS age
            FROM links
        ) WHERE age > {_LISTED} AND time < ? AND settled
    )"""
    return db.sql.execute(query, (before,)).rowcount


def merge_index(db: Database) -> None:
    """Until then, the index holds both the words and the notes that they are deleted."""
    db.sql.execute("INSERT INTO search (search) VALUES ('optimize')")
