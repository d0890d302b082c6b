"""Inserts many rows at once, about twice as fast as `executemany`."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from newshive.store.database import Database

_ROWS_PER_STATEMENT = (256, 16, 1)
"""Only a few sizes, so that each statement is prepared once."""


def insert(db: Database, table: str, columns: Mapping[str, Sequence[object]]) -> None:
    """The caller holds the transaction, and rolls it back on an error."""
    # Python binds None far more slowly than a number or a text.
    filled = {
        name: cells
        for name, cells in columns.items()
        if cells[0] is not None or cells.count(None) < len(cells)
    }
    _insert(db, table, list(filled), zip(*filled.values(), strict=True), max(map(len, columns.values())))


def insert_rows(db: Database, table: str, names: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    _insert(db, table, names, iter(rows), len(rows))


def _insert(
    db: Database, table: str, names: Sequence[str], rows: Iterator[Sequence[object]], left: int
) -> None:
    marks = f"({','.join('?' * len(names))})"
    for size in _ROWS_PER_STATEMENT:
        statements, left = divmod(left, size)
        if statements:
            # Without OR FAIL, SQLite would journal each statement so that it could be undone by itself.
            db.sql.executemany(
                f"INSERT OR FAIL INTO {table} ({','.join(names)}) VALUES {','.join([marks] * size)}",
                (tuple(chain.from_iterable(islice(rows, size))) for _ in range(statements)),
            )
