"""The Python API. The command line is built on it."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias, get_args

from newshive.alerts.courier import Courier
from newshive.alerts.desk import PATIENCE, Alerts
from newshive.catalogue import consulting, moment
from newshive.correcting import Corrections
from newshive.errors import InputError, StoreError, check_choice
from newshive.exporter import Exporter, PathLike
from newshive.following import DELAY, Forage, Source, Subscribed, Update, Watched
from newshive.intake import Intake
from newshive.listing import Listing
from newshive.methods import Hive, Method, as_method
from newshive.period import RECENT, When
from newshive.raised import FEWEST_PER_DAY, MOST_PER_DAY
from newshive.records import Added, Overview, Progress, Pruned
from newshive.rows import Layout, Problem, Row
from newshive.store import bursts, files, log, sources
from newshive.store.database import Database
from newshive.store.selection import Page, Selection
from newshive.swarming import TURNS, Crawled, HiveView
from newshive.upkeep.backup import backup
from newshive.upkeep.prune import prune

if TYPE_CHECKING:
    import pandas
    import polars
    from distributed import Client

    from newshive.collect.watcher import Watcher

    Frame: TypeAlias = polars.DataFrame | polars.LazyFrame | pandas.DataFrame


class Newshive(Exporter):
    """A database of news, in a file or in memory. Use each instance from one thread.

    >>> with Newshive() as news:
    ...     added = news.add({"title": "Train derails on Corvath viaduct", "published": "2031-03-10T14:12Z"})
    ...     news.stories()[0].title
    'Train derails on Corvath viaduct'
    """

    def __init__(
        self,
        path: PathLike | None = None,
        *,
        method: Method | str | None = None,
        bursts_per_day: float | None = None,
        create: bool = True,
    ) -> None:
        """`method` defaults to the one that the database records, and for a new database to `adaptive`.

        A method's name alone accepts whichever settings the database records for it. `bursts_per_day` is
        about how many bursts are wanted at most, from now on. The database keeps it, and starts with 12.
        """
        if bursts_per_day is not None and not FEWEST_PER_DAY <= bursts_per_day <= MOST_PER_DAY:
            raise InputError(
                f"Bursts per day cannot be {bursts_per_day:g}. Give {FEWEST_PER_DAY} to {MOST_PER_DAY}."
            )
        if method is not None:
            as_method(method)  # for its check, before a file is made
        file = None if path is None else Path(path).expanduser()
        self._made = None if file is None or os.path.lexists(file) else file
        try:
            self._db = Database(file, create=create)
        except StoreError:
            if self._made and self._made.is_file() and not self._made.stat().st_size:  # as on a full disk
                files.discard(self._made)
            raise
        self._courier = Courier(self._db, lambda: self.overview().learning)
        self._intake = Intake(self._db, self._courier, method, bursts_per_day)
        self.corrections = Corrections(self._db)
        self.alerts = Alerts(self._db, self._courier)

    def close(self) -> None:
        """Let another process add to the database. Everything is stored already.

        Alerts that are under way get a while to arrive.
        """
        with closing(self._intake), closing(self._db):
            if self._courier.busy:
                self._courier.finish(PATIENCE)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        """A failure leaves no new database behind with nothing in it."""
        unused = failure and self._made and files.holds_nothing(self._db)
        self.close()
        if unused and self._made:
            files.discard(self._made)

    def add(
        self,
        records: "Mapping[str, Any] | Iterable[Mapping[str, Any]] | Frame",
        layout: Layout | None = None,
        *,
        on_problem: Callable[[Problem], None] | None = None,
    ) -> Added:
        """Store and group one dict, many, or a frame, in the order given."""
        from newshive.read import read_records

        added, report = _tally(on_problem)
        self._intake.claim()
        self._intake.add(read_records(records, layout or Layout(), report), added)
        self._courier.linger()
        return added

    def add_files(
        self,
        *paths: PathLike,
        layout: Layout | None = None,
        cluster: "str | Client | None" = None,
        on_problem: Callable[[Problem], None] | None = None,
        on_progress: Callable[[Progress], None] = lambda _: None,
    ) -> Added:
        """Store and group the articles in files, folders, globs and URLs, sorted by time.

        "-" is standard input. `cluster` is a Dask client, a scheduler's address or "local". Its workers read,
        extract and split into words, and the result is the same as without them.
        """
        from concurrent.futures import ThreadPoolExecutor

        from newshive.cluster import connected
        from newshive.features.lexicon import preload
        from newshive.pipeline.batches import with_pauses
        from newshive.read import read_paths

        if not all(isinstance(path, str | os.PathLike) for path in paths):
            raise InputError("Give each path as an argument of its own: add_files(*paths).")
        added, report = _tally(on_problem)
        self._intake.claim()
        reading = True

        def on_count(done: int) -> None:
            if reading:
                on_progress(Progress("reading", done, None))

        with connected(cluster) if cluster is not None else nullcontext() as workers:
            with ThreadPoolExecutor(1) as meanwhile:
                meanwhile.submit(preload)
                rows = read_paths(paths, layout or Layout(), report, on_count, workers)
            reading = False
            arriving = with_pauses(rows) if rows.total is None else rows
            self._intake.add(
                arriving, added, lambda done: on_progress(Progress("organising", done, rows.total)), workers
            )
        self._courier.linger()
        return added

    def add_sources(
        self,
        *addresses: PathLike | bytes,
        starter: bool = False,
        timezone: str | None = None,
        pages: bool | None = None,
        delay: float = DELAY,
        trusted: bool = True,
    ) -> Subscribed:
        """Follow sites, feeds and sitemaps by their addresses, or all the feeds in OPML files.

        Bytes are an OPML document. An address given here may be private or name a file, so pass those from a
        page or a web form with `trusted=False`. `timezone` is that of dates that carry none, and
        `pages=False` keeps to what a source lists. Both also change a source that is followed already.
        """
        from newshive.collect.subscribe import subscribe

        return subscribe(self._db, addresses, starter, timezone, pages, delay, trusted)

    def remove_sources(self, name: str | int) -> Listing[Source]:
        """Stop following the source with this id or address, or all that a site gave. Their articles stay."""
        from newshive.collect.roster import remove

        return Listing(Source, remove(self._db, str(name)))

    def sources(self) -> Listing[Source]:
        """What is followed, and the health of each."""
        from newshive.collect.roster import describe

        with self._db.reading():
            return Listing(Source, map(describe, sources.every(self._db)))

    def sources_as_opml(self) -> bytes:
        """The feeds among the sources. OPML has no place for sitemaps and front pages."""
        from newshive.extract import Subscription, write_opml

        return write_opml(Subscription(one.url, one.title) for one in self.sources() if one.kind == "feed")

    def watch(
        self,
        *,
        once: bool = False,
        forage: Forage = "greedy",
        delay: float = DELAY,
        on_update: Callable[[Update], None] = lambda _: None,
        stop: threading.Event | None = None,
        clock: Callable[[], float] = time.time,
    ) -> Watched:
        """Poll the sources and organise what they publish, until `stop` is set or, with `once`, one round.

        `delay` is the least number of seconds between two requests to a host. `forage` says how some of those
        that the sources leave unused are spent on links about rising stories. A single round leaves none.
        """
        check_choice(forage, get_args(Forage), "way to forage")
        with self._watching(delay, clock, on_update) as watcher, self._courier.going_by(clock):
            watched = watcher.run(
                once, stop or threading.Event(), self._courier.turn, "off" if once else forage
            )
            if once:
                self._courier.finish(PATIENCE)
        return watched

    def crawl(
        self,
        *addresses: str,
        turns: int = TURNS,
        delay: float = DELAY,
        on_turn: Callable[[Crawled], None] = lambda _: None,
        stop: threading.Event | None = None,
        clock: Callable[[], float] = time.time,
    ) -> Crawled:
        """Let the hive's agents explore these sites. A crawl that `stop` ended goes on at the next call.

        An address given here may be private, so never pass one from a page or a web form.
        """
        from newshive.collect.network import Network
        from newshive.hive.crawler import Crawler, starting_points

        urls = starting_points(addresses, turns)
        self._intake.claim()
        self._intake.prefer(Hive.name)
        if not isinstance(method := self._intake.method(), Hive):
            raise StoreError(f"A crawl needs the hive method, not {method.name}. Use a new database.")
        with Network(delay) as network, self._intake.swarming(method) as colony:
            crawler = Crawler(self._db, colony, network, partial(self._intake.add, roam=False), clock)
            return crawler.run(urls, turns, on_turn, stop or threading.Event())

    def overview(self, *, as_of: When | None = None) -> Overview:
        with consulting(self._db, as_of) as catalogue:
            first, last = catalogue.period(Selection()) or (None, None)
            return Overview(
                self._intake.recorded().name,
                catalogue.view.position,
                moment(first),
                moment(last),
                catalogue.mark,
                bursts.learning(catalogue.view),
                log.bursts_per_day(self._db),
            )

    def hive(
        self,
        *,
        since: When | None = RECENT,
        until: When | None = None,
        topic: str | None = None,
        source: str | None = None,
        limit: int = 300,
    ) -> HiveView:
        """The leading stories as a graph of at most `limit` nodes, and what the agents have been doing."""
        from newshive.hive.view import view

        Page(limit)  # for its check
        with consulting(self._db) as catalogue:
            chosen = catalogue.select(since, until, topic=topic, source=source, muted=False)
            return view(catalogue, chosen, limit)

    def backup(self, path: PathLike) -> None:
        """Copy the database, even while another process adds to it. An earlier backup there is replaced."""
        backup(self._db, Path(path).expanduser())

    def prune(self, older_than: When) -> Pruned:
        """Drop the text of the articles from before then. A duration counts back from the stream's end."""
        return prune(self._db, older_than, self._intake.snapshot)

    def rebuild(
        self,
        method: Method | str | None = None,
        *,
        mend_clock: bool = False,
        on_progress: Callable[[Progress], None] = lambda _: None,
    ) -> None:
        """Organise the stored articles again, with new ids for stories, topics and bursts, and no alerts.

        `mend_clock` first moves back the first-seen times that lie ahead of the system clock.
        """
        self._intake.rebuild(method, int(time.time()) if mend_clock else None, on_progress)

    @contextmanager
    def _watching(
        self,
        delay: float,
        clock: Callable[[], float],
        on_update: Callable[[Update], None],
        restate: Callable[[Row], Row] = lambda row: row,
    ) -> Iterator["Watcher"]:
        from newshive.collect.network import Network
        from newshive.collect.watcher import Watcher

        self._intake.claim()
        with Network(delay) as network:
            yield Watcher(self._db, network, self._intake.add, restate, clock, on_update)


def _tally(on_problem: Callable[[Problem], None] | None) -> tuple[Added, Callable[[Problem], None]]:
    added = Added(0)
    tell = on_problem or logging.getLogger("newshive").warning

    def report(problem: Problem) -> None:
        added.problems.append(problem)
        tell(problem)

    return added, report
