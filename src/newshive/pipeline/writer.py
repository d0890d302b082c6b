"""The one organiser of a database: it holds the engine and appends to the log. Its caller locks."""

from collections.abc import Callable, Iterable

from newshive.features import Extractor
from newshive.methods import Method
from newshive.pipeline import recovery
from newshive.pipeline.batches import batches
from newshive.pipeline.flights import Flight, Flights
from newshive.records import Added
from newshive.rows import Row
from newshive.store import log
from newshive.store.database import Database
from newshive.workers import Workers

# In units of `recovery.effort`. A snapshot takes about as long as replaying 30,000.
_SNAPSHOT_AFTER_CALL = 50_000
_SNAPSHOT_DURING_CALL = 1_000_000


class Writer:
    def __init__(self, db: Database, method: Method, on_append: Callable[[int], None]) -> None:
        """`on_append` is given each batch's first position, inside the transaction that stores it."""
        self._on_append = on_append
        self._db, self._method, self._extractor = db, method, Extractor()
        self._engine, self._unsaved_effort = recovery.restore(db, method, self._extractor)
        with db.reading():
            self._next_position = log.last_position(db) + 1
        self.sound = True
        """False once the engine may be ahead of the store, as after a failed write."""

    def add(
        self,
        rows: Iterable[Row | None],
        added: Added,
        on_done: Callable[[int], None],
        cluster: Workers | None = None,
    ) -> range:
        """Keeps count in `added`, and returns the ids of the bursts raised.

        The kernels and SQLite release the GIL, so one batch is decided while the next is split into words
        and the last is stored.
        """
        added.first_position = self._next_position
        with self._db.reading():
            first_burst = log.next_burst(self._db)
        with Flights(self._extractor, self._engine, cluster) as flights:
            for batch in batches(rows, self._next_position):
                fresh = self._fresh(batch, flights.digests, added)
                added.duplicates += len(batch) - len(fresh)
                if fresh:
                    self.sound = False
                    flights.begin(self._next_position, fresh)
                    self._next_position += len(fresh)
                snapshot_due = self._unsaved_effort > _SNAPSHOT_DURING_CALL
                for flight in flights.landing(every=snapshot_due or not fresh):
                    self._store(flight, added)
                self.sound = not flights.digests
                if snapshot_due:
                    self.snapshot()
                on_done(added.articles + added.duplicates)
        if self._unsaved_effort > _SNAPSHOT_AFTER_CALL:
            self.snapshot()
        with self._db.reading():
            return range(first_burst, log.next_burst(self._db))

    def _fresh(self, batch: list[Row], in_flight: set[bytes], added: Added) -> list[Row]:
        by_digest: dict[bytes, Row] = {}
        for row in batch:
            by_digest.setdefault(row.digest, row)
        with self._db.reading():
            known = log.known(self._db, list(by_digest))
        added.read_otherwise += sum(
            stored != (by_digest[digest].title, by_digest[digest].published)
            for digest, stored in known.items()
        )
        return [row for digest, row in by_digest.items() if digest not in known and digest not in in_flight]

    def _store(self, flight: Flight, added: Added) -> None:
        decided = flight.decisions.result()
        self._unsaved_effort += recovery.effort(flight.batch.result().features)
        with self._db.writing():
            if flight.first_position == 1:
                log.set_method(self._db, self._method)
            log.append(self._db, flight.first_position, flight.rows, decided)
            self._on_append(flight.first_position)
        added.articles += len(flight.rows)
        added.reprints += len(flight.rows) - decided.originals.count(0)
        added.late += decided.late

    def want_bursts(self, per_day: float) -> None:
        if per_day != self._engine.detector.per_day:
            # A replay knows only the latest number, so it must begin here.
            if self._unsaved_effort:
                self.snapshot()
            with self._db.writing():
                self._db.set_meta("bursts_per_day", per_day)
            self._engine.detector.per_day = per_day

    def snapshot(self) -> None:
        recovery.save(self._db, self._engine, self._next_position - 1)
        self._unsaved_effort = 0
