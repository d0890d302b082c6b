"""The Python API. The command line is built on it."""

import codecs
import json
import logging
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, Self, TypeAlias, cast, get_args

from newshive import export
from newshive.alerts.courier import Courier
from newshive.alerts.desk import PATIENCE, Alerts
from newshive.catalogue import consulting, moment
from newshive.correcting import Corrections
from newshive.errors import InputError, StoreError, check_choice
from newshive.following import DELAY, Forage, Source, Subscribed, Update, Watched
from newshive.listing import Listing
from newshive.methods import Adaptive, Hive, Method, difference, method_named
from newshive.period import RECENT, When
from newshive.raised import FEWEST_PER_DAY, MOST_PER_DAY
from newshive.reader import Reader
from newshive.records import Added, Article, Burst, Count, Overview, Progress, Pruned
from newshive.rows import Layout, Problem, Row
from newshive.store import articles, bursts, files, log, sources
from newshive.store.database import Database
from newshive.store.selection import Page, Selection
from newshive.swarming import TURNS, Crawled, HiveView, Membership
from newshive.upkeep.backup import backup
from newshive.upkeep.prune import prune

if TYPE_CHECKING:
    import pandas
    import polars
    from distributed import Client

    from newshive.collect.watcher import Watcher
    from newshive.hive.colony import Colony
    from newshive.pipeline.writer import Writer
    from newshive.workers import Workers

    Frame: TypeAlias = polars.DataFrame | polars.LazyFrame | pandas.DataFrame

PathLike = str | os.PathLike[str]
Exportable = Literal["articles", "stories", "topics", "bursts", "counts", "graph"]


class Newshive(Reader):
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
        self._bursts_per_day = bursts_per_day
        self._any_settings = isinstance(method, str)
        self._asked_method = method_named(method) if isinstance(method, str) else method
        file = None if path is None else Path(path).expanduser()
        self._made = None if file is None or os.path.lexists(file) else file
        try:
            self._db = Database(file, create=create)
        except StoreError:
            if self._made and self._made.is_file() and not self._made.stat().st_size:  # as on a full disk
                files.discard(self._made)
            raise
        self._held = ExitStack()
        self._locked = False
        self._writer: Writer | None = None
        self._colony: Colony | None = None
        self._courier = Courier(self._db, lambda: self.overview().learning)
        self.corrections = Corrections(self._db)
        self.alerts = Alerts(self._db, self._courier)

    def close(self) -> None:
        """Let another process add to the database. Everything is stored already.

        Alerts that are under way get a while to arrive.
        """
        self._writer = self._colony = None
        with self._held, closing(self._db):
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
        self._claim()
        self._add(read_records(records, layout or Layout(), report), added, lambda _: None)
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
        self._claim()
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
            self._add(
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

        def log_only(rows: Iterable[Row]) -> Added:
            return self._log(rows, Added(0), lambda _: None)

        urls = starting_points(addresses, turns)
        self._claim()
        if not (self._asked_method or self._db.meta("method")):
            self._asked_method, self._any_settings = Hive(), True
        if not isinstance(method := self._method(), Hive):
            raise StoreError(f"A crawl needs the hive method, not {method.name}. Use a new database.")
        with Network(delay) as network, self._swarming(method) as colony:
            crawler = Crawler(self._db, colony, network, log_only, clock)
            return crawler.run(urls, turns, on_turn, stop or threading.Event())

    def overview(self, *, as_of: When | None = None) -> Overview:
        with consulting(self._db, as_of) as catalogue:
            first, last = catalogue.period(Selection()) or (None, None)
            return Overview(
                self._method().name,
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

    def export(
        self,
        what: Exportable,
        to: PathLike | BinaryIO,
        format: export.Format | None = None,
        *,
        since: When | None = None,
        until: When | None = None,
        topic: str | None = None,
        source: str | None = None,
        as_of: When | None = None,
        membership: Membership = "degree",
        threshold: float = 0,
    ) -> None:
        """Write all that passes the filters. By default the file's ending gives the format.

        The graph leaves out the articles whose `membership` is below `threshold`.
        """
        path = Path(to).expanduser() if isinstance(to, str | os.PathLike) else None
        format = format or ("graphml" if what == "graph" else export.format_of(path))
        check_choice(what, get_args(Exportable), "export")
        check_choice(format, get_args(export.Format), "format")
        if (what == "graph") != (format == "graphml") or (threshold and what != "graph"):
            raise InputError("Only the graph takes a threshold or the format graphml, and it takes no other.")
        if path and self._db.path and path.exists() and path.samefile(self._db.path):
            raise InputError(f"{path} is the database itself. Export to another file.")
        filters: dict[str, Any] = {"since": since, "until": until, "topic": topic, "source": source}
        with consulting(self._db, as_of) as catalogue, ExitStack() as stack:
            out = stack.enter_context(export.replacing(path)) if path else cast(BinaryIO, to)
            if what == "graph":
                from newshive.hive import graphml, view

                graphml.write(view.graph(catalogue, catalogue.select(**filters)), out, membership, threshold)
                return
            kind: type[Any]
            found: Iterable[Any]
            if what == "articles":
                kind, found = Article, articles.selected(catalogue.view, catalogue.select(**filters))
            elif what == "counts":
                kind, found = Count, catalogue.counts(catalogue.select(**filters))
            else:
                listing = getattr(self, what)(**filters, muted=True, as_of=as_of, limit=None)
                kind = listing.kind
                found = map(catalogue.with_current_ids, listing) if what == "bursts" else listing
            if path and format == "csv":
                out.write(codecs.BOM_UTF8)  # Without it, Excel misreads every accent.
            export.write(kind, found, format, out)

    def backup(self, path: PathLike) -> None:
        """Copy the database, even while another process adds to it. An earlier backup there is replaced."""
        backup(self._db, Path(path).expanduser())

    def prune(self, older_than: When) -> Pruned:
        """Drop the text of the articles from before then. A duration counts back from the stream's end."""

        def take_snapshot() -> None:
            self._claim()
            self._sound_writer().snapshot()

        return prune(self._db, older_than, take_snapshot)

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
        from newshive.upkeep.rebuild import rebuild

        self._claim()
        if method is None or method == self._method().name:
            method = self._method()
        chosen = method_named(method) if isinstance(method, str) else method
        self._writer = self._colony = None
        rebuild(self._db, chosen, self._bursts_per_day, int(time.time()) if mend_clock else None, on_progress)
        self._asked_method = None

    def _claim(self) -> None:
        if self._db.path and not self._locked:
            from newshive.store import lock

            self._held.callback(lock.acquire(self._db.path).release)
            self._locked = True
        with self._db.reading():
            self._method()

    def _add(
        self,
        rows: Iterable[Row | None],
        added: Added,
        on_done: Callable[[int], None],
        cluster: "Workers | None" = None,
    ) -> Added:
        self._log(rows, added, on_done, cluster)
        if isinstance(method := self._method(), Hive):
            with self._swarming(method) as colony:
                colony.work_through_archive()
            with self._db.writing():  # Only now have the articles the stories that rules ask about.
                self._courier.post(added.first_position)
        return added

    @contextmanager
    def _swarming(self, settings: Hive) -> Iterator["Colony"]:
        from newshive.hive.colony import Colony

        # After a failure it may be ahead of the store, and is not kept.
        colony, self._colony = self._colony or Colony(self._db, settings), None
        yield colony
        self._colony = colony

    def _sound_writer(self) -> "Writer":
        from newshive.pipeline.writer import Writer

        if not (self._writer and self._writer.sound):
            self._writer = None  # so that two working sets are never in memory
            with self._db.reading():
                method = self._method()
            self._writer = Writer(self._db, method, self._courier.post)
            if self._bursts_per_day:
                self._writer.want_bursts(self._bursts_per_day)
        return self._writer

    def _log(
        self,
        rows: Iterable[Row | None],
        added: Added,
        on_done: Callable[[int], None],
        cluster: "Workers | None" = None,
    ) -> Added:
        def after_batch(done: int) -> None:
            self._courier.turn()
            on_done(done)

        added.bursts = self._bursts_numbered(self._sound_writer().add(rows, added, after_batch, cluster))
        return added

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

        def organise(rows: Iterable[Row]) -> Added:
            return self._add(rows, Added(0), lambda _: None)

        self._claim()
        with Network(delay) as network:
            yield Watcher(self._db, network, organise, restate, clock, on_update)

    def _method(self) -> Method:
        if (recorded := self._db.meta("method")) is None:
            return self._asked_method or Adaptive()
        method = method_named(**json.loads(recorded))
        same_name = self._any_settings and type(self._asked_method) is type(method)
        if not same_name and (asked := self._asked_method) and asked != method:
            raise StoreError(
                f"{self._db.path} was organised with {difference(method, asked)}. "
                f"Use a new database for {difference(asked, method)}, or `newshive rebuild` this one."
            )
        return method

    def _bursts_numbered(self, numbers: range) -> list[Burst]:
        if not numbers:
            return []
        with consulting(self._db) as catalogue:
            return list(map(catalogue.burst, bursts.numbered(catalogue.view, numbers)))


def _tally(on_problem: Callable[[Problem], None] | None) -> tuple[Added, Callable[[Problem], None]]:
    added = Added(0)
    tell = on_problem or logging.getLogger("newshive").warning

    def report(problem: Problem) -> None:
        added.problems.append(problem)
        tell(problem)

    return added, report
