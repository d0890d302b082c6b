"""Watches the local newsroom through a week of its time."""

import json
import logging
import threading
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from newshive.api import Newshive
from newshive.collect.filing import digest_of
from newshive.collect.network import Network
from newshive.demo.newsroom import Newsroom
from newshive.errors import FetchError, InputError
from newshive.following import Update
from newshive.moments import DAY, HOUR, MINUTE, to_datetime
from newshive.read import read_records
from newshive.records import Added
from newshive.rows import Layout, Row
from newshive.store import links

_STEP, _BUSY_STEP = 3 * HOUR, 30 * MINUTE
_BUSY = 6


def crawl(news: Newshive, sample: Path) -> Added:
    records = map(json.loads, sample.read_bytes().splitlines())
    added = Added(news.overview().articles + 1)
    rows = list(read_records(records, Layout(), added.problems.append))
    _make_way(news, rows)
    # The clock leaps from round to round and stands still in each, so the machine's speed changes nothing.
    moments = _rounds(rows)
    now = moments[0]
    newsroom = Newsroom(rows, lambda: now)

    def tally(update: Update) -> None:
        added.articles += update.articles
        added.duplicates += update.duplicates
        added.bursts += update.bursts

    with (
        news._watching(0, lambda: now, tally, lambda row: _lasting(row, newsroom)) as watcher,
        Network(0) as servers,
        servers.entered(newsroom),
    ):
        try:
            feeds = (f"{site}feed.xml" for site in newsroom.sites.values())
            for failure in news.add_sources(*feeds, delay=0).failures:
                raise FetchError(f"The demo cannot reach its own newsroom. {failure.message}")
            for _, rounds in groupby(moments, lambda moment: moment // DAY):
                for now in rounds:  # noqa: B007 (both clocks read it)
                    watcher.run(True, threading.Event())
                crawled = added.articles + added.duplicates
                logging.getLogger("newshive").info(
                    f"{to_datetime(now):%a %d %b}: {crawled} of {len(rows)} articles"
                )
        finally:
            _forget_sources(news)
    added.reprints = sum(news.article(key).reprint_of is not None for key in added.keys)
    return added


def _make_way(news: Newshive, rows: Sequence[Row]) -> None:
    """The sample's dates would move the clock of real news."""
    titles, outlets = {row.title for row in rows}, {row.source for row in rows}
    if any(source.title not in outlets for source in news.sources()) or any(
        article.title not in titles or not article.url for article in news.articles(limit=len(rows) + 1)
    ):
        raise InputError(
            "This database holds real articles or sources, and the demo's are invented. Use another --db."
        )
    _forget_sources(news)  # A demo that was killed leaves some.


def _forget_sources(news: Newshive) -> None:
    for source in news.sources():
        news.remove_sources(source.id)
    with news._db.writing():
        links.forget_all(news._db)  # Their ports mean nothing to the next run.


def _rounds(rows: Sequence[Row]) -> list[int]:
    """A round costs the same with or without news, so they are close only where much is published."""
    counts = Counter(row.published // _STEP for row in rows if row.published)
    return [
        moment
        for step in range(min(counts), max(counts) + 2)
        for moment in range(step * _STEP, (step + 1) * _STEP, _BUSY_STEP if counts[step] >= _BUSY else _STEP)
    ]


def _lasting(row: Row, newsroom: Newsroom) -> Row:
    """The ports differ from run to run, so each outlet goes by its name and by an address made of it."""
    served = newsroom.row_at(row.url or "")
    if not (served and served.source):
        return row
    url = f"https://{served.source.lower().replace(' ', '-')}.example/{served.id}"
    return row._replace(digest=digest_of(url), id=served.id, url=url, source=served.source)
