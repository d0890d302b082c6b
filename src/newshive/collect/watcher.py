"""The loop: start what is due, note what comes back, and log what is finished."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, NamedTuple

from newshive.collect import pace, pauses, visits
from newshive.collect.filing import Organise, file_drafts
from newshive.collect.forager import Forager
from newshive.collect.ledger import Ledger
from newshive.collect.network import Network
from newshive.collect.timekeeper import Timekeeper
from newshive.errors import InputError
from newshive.following import Forage, Update, Watched
from newshive.rows import Row
from newshive.store import links, sources
from newshive.store.database import Database
from newshive.swarm.bees import Bees
from newshive.swarm.steering import Steering
from newshive.urls import origin_of

_HEED = 0.2
"""Seconds within which a stop is noticed."""
_PLAN_EVERY = 1
_FILE_EVERY = 5

_Job = int | str
"""A source's id or a link's key."""


class _Lane(NamedTuple):
    """Each host has one poll and one page under way at most, so that neither kind starves the other."""

    origin: str
    polls: bool


class Watcher:
    def __init__(
        self,
        db: Database,
        network: Network,
        organise: Organise,
        restate: Callable[[Row], Row],
        clock: Callable[[], float],
        on_update: Callable[[Update], None],
    ) -> None:
        """`restate` has the last word on each row before it is logged."""
        self._db, self._network, self._ledger = db, network, Ledger(db)
        self._organise, self._restate, self._clock, self._on_update = organise, restate, clock, on_update
        self._queues: dict[_Lane, deque[_Job]] = {}
        self._under_way: dict[_Lane, tuple[_Job, Future[Any]]] = {}
        self._polled: set[_Job] = set()
        self._typed: list[str] = []
        self._forager: Forager | None = None
        self._total, self._timekeeper = Watched(), Timekeeper(db)
        self._began = self._filed = self._now()
        with db.reading():
            pauses.restore(db, network.fetcher, clock())

    def run(
        self,
        once: bool,
        stop: threading.Event,
        chores: Callable[[], None] = lambda: None,
        forage: Forage = "off",
    ) -> Watched:
        """A round polls every source, due or not, and fetches every page that is due.

        `chores` is called several times a second. `forage` says how the requests that are left are spent.
        """
        with self._db.reading():
            if once and not sources.counts(self._db)[0]:
                raise InputError("There are no sources to watch. Add some with `newshive add URL`.")
        self._polled.clear()
        steering = Bees() if forage == "hive" else Steering()
        self._forager = None if forage == "off" else Forager(self._db, self._network, self._ledger, steering)
        self._total, self._filed = Watched(), self._now()
        planned = time.monotonic()
        try:
            while not stop.is_set():
                self._start_jobs()
                if not self._under_way or time.monotonic() - planned > _PLAN_EVERY:
                    self._plan(once)
                    self._start_jobs()
                    if self._forager:
                        self._forager.work({lane.origin for lane in self._under_way}, self._now())
                    planned = time.monotonic()
                if self._under_way:
                    wait([future for _, future in self._under_way.values()], _HEED, FIRST_COMPLETED)
                    self._note_results()
                elif once:
                    break
                else:
                    time.sleep(_HEED)
                if abs(self._now() - self._filed) >= _FILE_EVERY:  # A wall clock can be set back.
                    self._file()
                chores()
        finally:
            self._note_results()
        self._file()
        return self._total

    def _now(self) -> int:
        return int(self._clock())

    def _plan(self, once: bool) -> None:
        """Reads the store anew each time, since other processes add and remove sources."""
        now = self._now()
        self._timekeeper.check(now)
        with self._db.reading():
            polls, pages = sources.due(self._db, None if once else now), links.due(self._db, now)
            typed = sources.typed(self._db)
        if typed != self._typed:
            self._network.fetcher.trust_only(typed)
            self._typed = typed
        passed = {job for job, _ in self._under_way.values()} | (self._polled if once else set())
        self._queues = defaultdict(deque)
        jobs: list[tuple[_Job, str]] = [*polls, *zip(pages, pages, strict=True)]
        for job, url in jobs:
            if job not in passed:
                self._queues[_Lane(origin_of(url), isinstance(job, int))].append(job)

    def _start_jobs(self) -> None:
        with self._db.reading():
            for lane, queue in self._queues.items():
                while queue and lane not in self._under_way:
                    job = queue.popleft()
                    if future := self._start(job):
                        self._under_way[lane] = job, future

    def _start(self, job: _Job) -> Future[Any] | None:
        network = self._network
        if isinstance(job, int):
            self._polled.add(job)
            source = sources.numbered(self._db, job)
            return network.start(visits.poll(network.fetcher, source)) if source else None
        link = links.keyed(self._db, job)
        if not (link and link.due and (source := sources.numbered(self._db, link.source))):
            return None
        if source.pages:
            return network.start(visits.look(network.fetcher, link, source.timezone))
        switched_off: Future[visits.Looked] = Future()
        switched_off.set_result(visits.unchanged(link))
        return switched_off

    def _note_results(self) -> None:
        if not (finished := [lane for lane, (_, future) in self._under_way.items() if future.done()]):
            return
        with self._db.writing():
            for job, future in map(self._under_way.pop, finished):
                result = future.exception() or future.result()
                if isinstance(job, int):
                    if source := sources.numbered(self._db, job):
                        self._ledger.note_poll(source, result, self._now())
                elif (link := links.keyed(self._db, job)) and (
                    source := sources.numbered(self._db, link.source)
                ):
                    self._ledger.note_look(source, link, result, self._now())
                    if self._forager and isinstance(result, visits.Looked) and result.page:
                        self._forager.see(job, result.page, self._now())

    def _file(self) -> None:
        now = self._now()
        if now - self._began > pace.PAGE_WAIT:
            with self._db.writing():
                links.stop_waiting(self._db, now - pace.PAGE_WAIT)
        update, total = self._ledger.take_update(now), self._total
        file_drafts(self._db, self._organise, self._restate, update, now)
        with self._db.reading():
            total.sources, total.failing = update.sources, update.failing = sources.counts(self._db)
            total.waiting = update.waiting = links.waiting(self._db)
        total.articles += update.articles
        total.foraged += update.foraged
        total.revisions += update.revisions
        if self._forager:
            self._forager.save()
        self._filed = self._now()
        self._on_update(update)
