"""The Python API. The command line is built on it."""

import codecs
import json
import logging
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, Self, TypeAlias, cast, get_args

from newshive import export, ids, period
from newshive.catalogue import Catalogue, Period, activity, moment
from newshive.errors import InputError, NotFoundError, StoreError
from newshive.following import DELAY, Source, Subscribed, Update, Watched
from newshive.listing import Listing
from newshive.methods import Adaptive, Method, method_named
from newshive.period import RECENT, When
from newshive.records import (
    Added,
    Article,
    Burst,
    Change,
    Explanation,
    Overview,
    Progress,
    Scope,
    Story,
    Topic,
)
from newshive.rows import Layout, Problem, Row
from newshive.store import articles, bursts, groups, log, search, sources
from newshive.store.database import Database
from newshive.store.selection import Selection
from newshive.swarming import HiveView

if TYPE_CHECKING:
    import pandas
    import polars

    from newshive.collect.watcher import Watcher
    from newshive.pipeline.writer import Writer

    Frame: TypeAlias = polars.DataFrame | polars.LazyFrame | pandas.DataFrame

PathLike = str | os.PathLike[str]
Exportable = Literal["articles", "stories", "topics", "bursts"]


class Newshive:
    """A database of news, in a file or in memory. Use each instance from one thread.

    >>> with Newshive() as news:
    ...     added = news.add({"title": "Train derails on Corvath viaduct", "published": "2031-03-10T14:12Z"})
    ...     news.stories()[0].title
    'Train derails on Corvath viaduct'

    Listings share their filters. `since` and `until` take a date, a time or a duration such as "24h",
    which counts back from the end of the stream. `since=None` and `limit=None` lift those bounds.
    """

    def __init__(
        self, path: PathLike | None = None, *, method: Method | str | None = None, create: bool = True
    ) -> None:
        """`method` defaults to the one that the database records, and for a new database to `adaptive`.

        A method's name alone accepts whichever settings the database records for it.
        """
        self._any_settings = isinstance(method, str)
        self._asked_method = method_named(method) if isinstance(method, str) else method
        self._db = Database(None if path is None else Path(path).expanduser(), create=create)
        self._held = ExitStack()
        self._locked = False
        self._writer: Writer | None = None

    def close(self) -> None:
        """Let another process add to the database. Everything is stored already."""
        self._writer = None
        self._db.close()
        self._held.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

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
        return self._add(read_records(records, layout or Layout(), report), added, lambda _: None)

    def add_files(
        self,
        *paths: PathLike,
        layout: Layout | None = None,
        on_problem: Callable[[Problem], None] | None = None,
        on_progress: Callable[[Progress], None] = lambda _: None,
    ) -> Added:
        """Store and group the articles in files, folders and globs, sorted by time. "-" is standard input."""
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

        rows = read_paths(paths, layout or Layout(), report, on_count)
        reading = False
        arriving = with_pauses(rows) if rows.total is None else rows
        return self._add(arriving, added, lambda done: on_progress(Progress("organising", done, rows.total)))

    def add_sources(
        self,
        *addresses: PathLike,
        starter: bool = False,
        timezone: str | None = None,
        pages: bool | None = None,
        delay: float = DELAY,
    ) -> Subscribed:
        """Follow sites, feeds and sitemaps by their addresses, or all the feeds in OPML files.

        An address given here may be private, so never pass one from a page or a web form. `timezone` is
        that of dates that carry none, and `pages=False` keeps to what a source lists. Both also change a
        source that is followed already.
        """
        from newshive.collect.subscribe import subscribe

        return subscribe(self._db, addresses, starter, timezone, pages, delay)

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
        delay: float = DELAY,
        on_update: Callable[[Update], None] = lambda _: None,
        stop: threading.Event | None = None,
        clock: Callable[[], float] = time.time,
    ) -> Watched:
        """Poll the sources and organise what they publish, until `stop` is set or, with `once`, one round.

        `delay` is the least number of seconds between two requests to a host.
        """
        with self._watching(delay, clock, on_update) as watcher:
            return watcher.run(once, stop or threading.Event())

    def overview(self) -> Overview:
        with self._db.reading():
            last = groups.span(self._db)[1]
            first = groups.earliest(self._db, None, last)
            return Overview(self._method().name, log.last_position(self._db), moment(first), moment(last))

    def stories(
        self,
        *,
        since: When | None = RECENT,
        until: When | None = None,
        topic: str | None = None,
        source: str | None = None,
        limit: int | None = 20,
    ) -> Listing[Story]:
        """The stories with the most independent reports."""
        with self._selecting(since, until, topic=topic, source=source, limit=limit) as (catalogue, chosen):
            shown = self._period(chosen)
            found = (
                catalogue.story(number, chosen, shown)
                for number in groups.top_stories(self._db, chosen, limit)
            )
            return Listing(Story, found, *map(moment, shown or ()))

    def topics(
        self,
        *,
        since: When | None = RECENT,
        until: When | None = None,
        topic: str | None = None,
        source: str | None = None,
        limit: int | None = 20,
    ) -> Listing[Topic]:
        """The topics with the most independent reports."""
        with self._selecting(since, until, topic=topic, source=source, limit=limit) as (catalogue, chosen):
            shown = self._period(chosen)
            found = (
                catalogue.topic(number, chosen, shown)
                for number in groups.top_topics(self._db, chosen, limit)
            )
            return Listing(Topic, found, *map(moment, shown or ()))

    def bursts(
        self,
        *,
        since: When | None = RECENT,
        until: When | None = None,
        story: str | None = None,
        topic: str | None = None,
        source: str | None = None,
        scope: Scope | None = None,
        largest: bool = False,
        limit: int | None = 20,
    ) -> Listing[Burst]:
        """The newest bursts or, with `largest`, those that drew the most reports that day."""
        _check(scope, (*get_args(Scope), None), "scope")
        with self._selecting(since, until, story, topic, source, limit) as (catalogue, chosen):
            found = bursts.selected(
                self._db, chosen, None if scope is None else scope == "local", largest, limit
            )
            return Listing(Burst, map(catalogue.burst, found), *map(moment, self._period(chosen) or ()))

    def articles(
        self,
        *,
        since: When | None = None,
        until: When | None = None,
        story: str | None = None,
        topic: str | None = None,
        source: str | None = None,
        limit: int | None = None,
    ) -> Listing[Article]:
        """Articles in the order in which they were added."""
        with self._selecting(since, until, story, topic, source, limit) as (_, chosen):
            return Listing(Article, articles.selected(self._db, chosen, limit))

    def search(
        self,
        words: str,
        *,
        since: When | None = None,
        until: When | None = None,
        topic: str | None = None,
        source: str | None = None,
        limit: int | None = 20,
    ) -> Listing[Article]:
        """The newest articles with all the words. `"a phrase"`, `prefix*`, `-not` and `a OR b` work too."""
        with self._selecting(since, until, topic=topic, source=source, limit=limit) as (_, chosen):
            pass
        found = search.find(self._db, words, chosen, limit)
        with self._db.reading():
            return Listing(Article, articles.at(self._db, found))

    def get(self, id: str) -> Article | Story | Topic | Burst:
        """Whatever the id names. A merged story's or topic's id leads to its successor."""
        kind, _ = ids.parse(id)
        found: Article | Story | Topic | Burst = getattr(self, kind)(id)
        return found

    def article(self, key: str) -> Article:
        with self._db.reading():
            for found in articles.at(self._db, [ids.number(key, "article")]):
                return found
        raise NotFoundError(f"There is no article {key}. `newshive search` finds articles.")

    def story(self, id: str) -> Story:
        with self._selecting() as (catalogue, everything):
            return catalogue.story(catalogue.current(id, "story"), everything)

    def topic(self, id: str) -> Topic:
        with self._selecting() as (catalogue, everything):
            return catalogue.topic(catalogue.current(id, "topic"), everything)

    def burst(self, id: str) -> Burst:
        number = ids.number(id, "burst")
        for found in self._bursts_numbered(range(number, number + 1)):
            return found
        raise NotFoundError(f"There is no burst {id}. `newshive bursts` lists them.")

    def activity(self, story: str, since: When, until: When) -> tuple[int, ...]:
        """A story's reports in equal spans of any period."""
        with self._selecting(since, until, story) as (_, chosen):
            # The selection drops a `since` that lies before the stream, and the spans need it.
            first, last = period.bounds(since, until, groups.span(self._db)[1])
            whole = None if first is None or last is None else (first, last)
            return activity(groups.members(self._db, chosen), whole)

    def history(self, id: str) -> Listing[Change]:
        """The merges and splits that made a story or topic, oldest first."""
        level = "topic" if ids.parse(id)[0] == "topic" else "story"
        with self._selecting() as (catalogue, _):
            return Listing(Change, catalogue.history(level, catalogue.current(id, level)))

    def explain(self, key: str) -> Explanation:
        """Why an article is in its story."""
        with self._selecting() as (catalogue, _):
            return catalogue.explanation(ids.number(self.article(key).key, "article"))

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

        with self._selecting(since, until, topic=topic, source=source, limit=limit) as (_, chosen):
            return view(self._db, chosen, limit)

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
    ) -> None:
        """Write all that passes the filters. By default the file's ending gives the format."""
        path = Path(to).expanduser() if isinstance(to, str | os.PathLike) else None
        format = format or export.format_of(path)
        _check(what, get_args(Exportable), "export")
        _check(format, get_args(export.Format), "format")
        if path and self._db.path and path.exists() and path.samefile(self._db.path):
            raise InputError(f"{path} is the database itself. Export to another file.")
        with (
            self._selecting(since, until, topic=topic, source=source) as (catalogue, chosen),
            ExitStack() as stack,
        ):
            kind: type[Any]
            found: Iterable[Any]
            if what == "articles":
                kind, found = Article, articles.selected(self._db, chosen)
            else:
                listing = getattr(self, what)(
                    since=since, until=until, topic=topic, source=source, limit=None
                )
                kind = listing.kind
                found = map(catalogue.with_current_ids, listing) if what == "bursts" else listing
            out = stack.enter_context(export.replacing(path)) if path else cast(BinaryIO, to)
            if path and format == "csv":
                out.write(codecs.BOM_UTF8)  # Without it, Excel misreads every accent.
            export.write(kind, found, format, out)

    def _claim(self) -> None:
        if self._db.path and not self._locked:
            from newshive.store import lock

            self._held.callback(lock.acquire(self._db.path).release)
            self._locked = True
        with self._db.reading():
            self._method()

    def _add(self, rows: Iterable[Row | None], added: Added, on_done: Callable[[int], None]) -> Added:
        from newshive.pipeline.writer import Writer

        if not (self._writer and self._writer.sound):
            self._writer = None  # so that two working sets are never in memory
            with self._db.reading():
                method = self._method()
            self._writer = Writer(self._db, method)
        added.bursts = self._bursts_numbered(self._writer.add(rows, added, on_done))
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
        if not same_name and self._asked_method not in (None, method):
            raise StoreError(
                f"{self._db.path} was organised with {method}. Use a new database for {self._asked_method}."
            )
        return method

    def _bursts_numbered(self, numbers: range) -> list[Burst]:
        with self._db.reading():
            return list(map(Catalogue(self._db).burst, bursts.numbered(self._db, numbers)))

    @contextmanager
    def _selecting(
        self,
        since: When | None = None,
        until: When | None = None,
        story: str | None = None,
        topic: str | None = None,
        source: str | None = None,
        limit: int | None = None,
    ) -> Iterator[tuple[Catalogue, Selection]]:
        if limit is not None and not 0 <= limit < 2**63:
            raise InputError(f"The limit cannot be {limit}. Give a count, or None for all.")
        with self._db.reading():
            catalogue, (start, end) = Catalogue(self._db), groups.span(self._db)
            first, last = period.bounds(since, until, end)
            yield (
                catalogue,
                Selection(
                    # A period that reaches back to the start also takes in the articles that have no time.
                    since=None if first is not None and start is not None and first <= start else first,
                    until=last,
                    story=None if story is None else catalogue.current(story, "story"),
                    topic=None if topic is None else catalogue.current(topic, "topic"),
                    source=source,
                ),
            )

    def _period(self, chosen: Selection) -> Period:
        last = groups.span(self._db)[1]
        first = groups.earliest(self._db, chosen.since, last)
        if first is None or last is None:
            return None
        last = last if chosen.until is None else min(last, chosen.until)
        return (first, last) if first <= last else None


def _tally(on_problem: Callable[[Problem], None] | None) -> tuple[Added, Callable[[Problem], None]]:
    added = Added(0)
    tell = on_problem or logging.getLogger("newshive").warning

    def report(problem: Problem) -> None:
        added.problems.append(problem)
        tell(problem)

    return added, report


def _check(value: object, choices: tuple[object, ...], name: str) -> None:
    if value not in choices:
        raise InputError(
            f"{value!r} is not a known {name}. Choose one of: {', '.join(map(str, filter(None, choices)))}."
        )
