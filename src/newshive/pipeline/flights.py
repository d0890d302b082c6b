"""The batches that are on their way through features and the engine, and are not stored yet."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple, Self, TypeVar

from newshive.features import Extractor
from newshive.features.remote import excerpts, extract_excerpts
from newshive.organise.protocol import Batch
from newshive.pipeline.engine import Engine
from newshive.rows import Row, timings
from newshive.store.log import Decisions
from newshive.workers import Task, Workers

_IN_FLIGHT, _IN_FLIGHT_ON_CLUSTER = 4, 6
"""Enough to keep the engine fed. However fast the workers are, no more than this waits in memory."""
_FEW_ROWS = 16
"""So few are done before a thread would have started."""

T = TypeVar("T")


class Flight(NamedTuple):
    first_position: int
    rows: list[Row]
    remote: Task | None
    batch: Future[Batch]
    decisions: Future[Decisions]


class Flights:
    """Each of the engine's steps has a thread. The first also makes the features, unless a cluster does."""

    def __init__(self, extractor: Extractor, engine: Engine, cluster: Workers | None) -> None:
        self._extractor, self._engine, self._cluster = extractor, engine, cluster
        self._stages = [ThreadPoolExecutor(1) for _ in ("admitting", "placing", "concluding")]
        self._flying: deque[Flight] = deque()
        self.digests: set[bytes] = set()
        """Those of all the rows in flight."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for stage in self._stages:
            stage.shutdown(wait=False, cancel_futures=True)
        for flight in self._flying:
            if flight.remote:  # After a failure, nobody should wait for a cluster that may never answer.
                flight.remote.cancel()
        for stage in self._stages:
            stage.shutdown()

    def begin(self, first_position: int, rows: list[Row]) -> None:
        remote = self._cluster.submit(extract_excerpts, excerpts(rows)) if self._cluster else None
        here = len(rows) <= _FEW_ROWS and not (remote or self._flying)
        first, second, third = (_at_once if here else stage.submit for stage in self._stages)

        def admit() -> Batch:
            features = remote.result() if remote else self._extractor.extract(rows)
            return self._engine.admit(first_position, features, timings(rows))

        batch = first(admit)
        placed = second(lambda: self._engine.place(batch.result()))
        decisions = third(lambda: self._engine.conclude(batch.result(), placed.result()))
        self._flying.append(Flight(first_position, rows, remote, batch, decisions))
        self.digests.update([row.digest for row in rows])

    def landing(self, every: bool) -> Iterator[Flight]:
        """Yields the oldest for the caller to store, until few enough are left in flight, or none."""
        most = _IN_FLIGHT_ON_CLUSTER if self._cluster else _IN_FLIGHT
        while len(self._flying) > (0 if every else most):
            yield self._flying[0]
            self.digests.difference_update([row.digest for row in self._flying.popleft().rows])


def _at_once(work: Callable[[], T]) -> Future[T]:
    done: Future[T] = Future()
    done.set_result(work())
    return done
