"""A database's way in: the lock, the method, and the writer and the swarm that work under them."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from newshive.alerts.courier import Courier
from newshive.catalogue import consulting
from newshive.errors import StoreError
from newshive.methods import Adaptive, Hive, Method, as_method, difference, method_named
from newshive.records import Added, Progress
from newshive.rows import Row
from newshive.store import bursts
from newshive.store.database import Database
from newshive.workers import Workers

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from newshive.hive.colony import Colony
    from newshive.pipeline.writer import Writer


class Intake:
    """Nothing is locked or imported before it is needed, so that a listing pays for neither."""

    def __init__(
        self, db: Database, courier: Courier, asked: Method | str | None, bursts_per_day: float | None
    ) -> None:
        self._db, self._courier, self._asked, self._bursts_per_day = db, courier, asked, bursts_per_day
        self._lock: BaseFileLock | None = None
        self._writer: Writer | None = None
        self._colony: Colony | None = None

    def close(self) -> None:
        self._writer = self._colony = None
        if self._lock:
            self._lock.release()

    def claim(self) -> None:
        """Refuses while another process is adding, or if the database has another method."""
        self.method()
        self._take_lock()

    def _take_lock(self) -> None:
        if self._db.path and not self._lock:
            from newshive.store import lock

            self._lock = lock.acquire(self._db.path)

    def recorded(self) -> Method:
        """The database's method or, if it has none yet, the one that it will get."""
        with self._db.reading():
            stored = self._db.meta("method")
        return method_named(**json.loads(stored)) if stored else as_method(self._asked or Adaptive())

    def method(self) -> Method:
        """The same, but it refuses if another was asked for."""
        if self._asked not in (None, method := self.recorded(), method.name):
            asked = as_method(self._asked)
            raise StoreError(
                f"{self._db.path} was organised with {difference(method, asked)}. "
                f"Use a new database for {difference(asked, method)}, or `newshive rebuild` this one."
            )
        return method

    def prefer(self, name: str) -> None:
        """Chooses the method, unless the caller or the database has."""
        if not (self._asked or self._db.meta("method")):
            self._asked = name

    def add(
        self,
        rows: Iterable[Row | None],
        added: Added | None = None,
        on_done: Callable[[int], None] = lambda _: None,
        cluster: Workers | None = None,
        *,
        roam: bool = True,
    ) -> Added:
        """With `roam` off, the hive's agents stay where they are, as a crawl needs."""

        def after_batch(done: int) -> None:
            self._courier.turn()
            on_done(done)

        added = added or Added(0)
        if raised := self.writer().add(rows, added, after_batch, cluster):
            with consulting(self._db) as catalogue:
                added.bursts = list(map(catalogue.burst, bursts.numbered(catalogue.view, raised)))
        if roam and isinstance(method := self.method(), Hive):
            with self.swarming(method) as colony:
                colony.work_through_archive()
            with self._db.writing():  # Only now have the articles the stories that rules ask about.
                self._courier.post(added.first_position)
        return added

    def snapshot(self) -> None:
        self.claim()
        self.writer().snapshot()

    def rebuild(
        self, method: Method | str | None, latest_seen: int | None, on_progress: Callable[[Progress], None]
    ) -> None:
        from newshive.upkeep.rebuild import rebuild

        self._take_lock()
        wanted, recorded = method or self._asked, self.recorded()
        chosen = recorded if wanted in (None, recorded.name) else as_method(wanted)
        self._writer = self._colony = None
        rebuild(self._db, chosen, self._bursts_per_day, latest_seen, on_progress)
        self._asked = None

    @contextmanager
    def swarming(self, settings: Hive) -> Iterator["Colony"]:
        from newshive.hive.colony import Colony

        # After a failure it may be ahead of the store, and is not kept.
        colony, self._colony = self._colony or Colony(self._db, settings), None
        yield colony
        self._colony = colony

    def writer(self) -> "Writer":
        """One that agrees with the store."""
        from newshive.pipeline.writer import Writer

        if not (self._writer and self._writer.sound):
            self._writer = None  # so that two working sets are never in memory
            self._writer = Writer(self._db, self.method(), self._courier.post)
            if self._bursts_per_day:
                self._writer.want_bursts(self._bursts_per_day)
        return self._writer
