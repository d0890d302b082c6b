"""Inserts many rows at once, about twice as fast as `executemany`."""

from collections.abc import Mapping, Sequence
from itertools import chain, islice

from newshive.store.database import Database

_ROWS_PER_STATEMENT = (256, 16, 1)
"""Only a few sizes, so that each statement is prepared once."""


def insert(db: Database, table: str, columns: Mapping[str, Sequence[object]]) -> None:
    """The caller holds the transaction, and rolls it back on an error."""
    # Python binds None far more slowly than a number or a text.
    filled = {name: cells for name, cells in columns.items() if any(cell is not None for cell in cells)}
    rows, left = zip(*filled.values(), strict=True), max(map(len, columns.values()))
    marks = f"({','.join('?' * len(filled))})"
    for size in _ROWS_PER_STATEMENT:
        statements, left = divmod(left, size)
        if statements:
            # Without OR FAIL, SQLite would journal each statement so that it could be undone by itself.
            db.sql.executemany(
                f"INSERT OR FAIL INTO {table} ({','.join(filled)}) VALUES {','.join([marks] * size)}",
                (tuple(chain.from_iterable(islice(rows, size))) for _ in range(statements)),
            )
