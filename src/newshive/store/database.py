"""Opens the file, brings its schema up to date, and runs transactions."""

import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from newshive.errors import BusyError, StoreError
from newshive.store import schema

PATIENCE = 30
"""Seconds that a write waits for another process's. Every transaction here is far shorter."""

_MENDS = {
    sqlite3.SQLITE_NOTADB: "It is not a newshive database, or is damaged. Check the path, or use a backup.",
    sqlite3.SQLITE_CANTOPEN: "Check that its folder exists and that you may write there.",
    sqlite3.SQLITE_READONLY: "Check that you may write to it and to its folder.",
    sqlite3.SQLITE_FULL: "Free some space and run the command again; what was stored is safe.",
    sqlite3.SQLITE_IOERR: "Check the disk and its free space, and run the command again.",
    sqlite3.SQLITE_CORRUPT: "Restore it from a backup, or run your files into a new database.",
    sqlite3.SQLITE_BUSY: "Another program is writing to it. Try again when that has finished.",
}


class Database:
    def __init__(self, path: Path | None, *, create: bool) -> None:
        """With no path, the database lives in memory."""
        self.path = path
        self.views: object = None
        """Where `store.views` keeps them."""
        if path and not create and not path.exists():
            raise StoreError(
                f"There is no database at {path}. Make one with `newshive run`, or name yours with --db."
            )
        with self._translated():
            # As an absolute path, a file named ":memory:" is a file like any other.
            self.sql = sqlite3.connect(
                path.absolute() if path else ":memory:", PATIENCE, isolation_level=None, cached_statements=512
            )
        try:
            with self._translated():
                # Only a new file takes it. Large pages hold a whole article, and take fewer writes.
                self.sql.execute("PRAGMA page_size = 16384")
            self._migrate()
            # In KiB. The usual 2 MB hold too little of the indexes.
            self.sql.execute("PRAGMA cache_size = -65536")
            # A view's tables are small, and are written for every query that follows a change.
            self.sql.execute("PRAGMA temp_store = MEMORY")
            # In pages. Fewer than one in a hundred single articles then waits for a checkpoint.
            self.sql.execute("PRAGMA wal_autocheckpoint = 1500")
        except BaseException:
            self.sql.close()
            raise

    def close(self) -> None:
        self.sql.close()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """All queries inside see one state of the file, and wait for no writer."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._transaction("BEGIN IMMEDIATE"):
            yield

    def alone(self, statement: str, *parameters: object) -> list[Any]:
        """Runs a statement that no transaction may surround."""
        with self._translated():
            return self.sql.execute(statement, parameters).fetchall()

    def value(self, query: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        row = self.sql.execute(query, parameters).fetchone()
        return row and row[0]

    def columns(self, names: str, rows: str, parameters: Mapping[str, object] = {}) -> list[list[Any]]:
        """The named columns of what follows FROM, in no order.

        This is one step of SQLite. A step for each row is slower, and waits for the GIL each time.
        """
        arrays = ", ".join(f"json_group_array({name})" for name in names.split(","))
        return list(
            map(orjson.loads, self.sql.execute(f"SELECT {arrays} FROM {rows}", parameters).fetchone())
        )

    def rows(self, columns: str, rows: str, parameters: Mapping[str, object] = {}) -> list[list[Any]]:
        """As `columns` does, but with a list for each row."""
        query = f"SELECT json_group_array(json_array({columns})) FROM {rows}"
        found: list[list[Any]] = orjson.loads(self.sql.execute(query, parameters).fetchone()[0])
        return found

    def meta(self, name: str) -> Any:
        return self.value("SELECT value FROM meta WHERE name = ?", name)

    def set_meta(self, name: str, value: str | float | None) -> None:
        self.sql.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, value))

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._translated():
            if self.sql.in_transaction:
                yield
            else:
                self.sql.execute(begin)
                with self.sql:
                    yield

    @contextmanager
    def _translated(self) -> Iterator[None]:
        name = self.path or "The database in memory"
        try:
            yield
        except sqlite3.ProgrammingError as error:
            raise StoreError(
                f"{name} is closed, or belongs to another thread ({error}). Open it again."
            ) from error
        except sqlite3.Error as error:
            if not hasattr(error, "sqlite_errorcode"):  # Python's own, which quotes all the bad bytes.
                raise StoreError(f"{name} holds damaged text. {_MENDS[sqlite3.SQLITE_CORRUPT]}") from error
            code = error.sqlite_errorcode & 0xFF
            kind = BusyError if code == sqlite3.SQLITE_BUSY else StoreError
            raise kind(f"{name}: {error}. {_MENDS.get(code, '')}".strip()) from error

    def _migrate(self) -> None:
        with self.reading():
            current = self._version() == len(schema.MIGRATIONS)
        if not current:
            with self.writing():
                # Asked again under the lock, since another process may have been first.
                for script in schema.MIGRATIONS[self._version() :]:
                    for statement in script.split(";\n"):  # `executescript` would commit.
                        self.sql.execute(statement)
                self.sql.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
                self.sql.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")
        self._use_wal()

    def _use_wal(self) -> None:
        # SQLite does not wait for the lock that this needs, and two processes may be opening a new file.
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                with self._translated():
                    self.sql.execute("PRAGMA journal_mode = WAL")
                return
            except BusyError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def _version(self) -> int:
        owner, version = self.value("PRAGMA application_id"), int(self.value("PRAGMA user_version"))
        if owner != schema.APPLICATION_ID and (owner or version or self.value("SELECT 1 FROM sqlite_master")):
            raise StoreError(
                f"{self.path} is another program's database, and was left alone. Choose another path."
            )
        if version > len(schema.MIGRATIONS):
            raise StoreError(
                f"{self.path} was made by a newer newshive (schema {version}; this one reads up to "
                f"{len(schema.MIGRATIONS)}), and was left alone. Upgrade newshive to open it."
            )
        return version
