"""A stream of articles served on loopback as linked news sites, for tests and the demo."""

import socket
import time
from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, Self

from aiohttp import web
from xxhash import xxh3_64_hexdigest

from newshive.demo import _documents
from newshive.demo._documents import Item
from newshive.demo._related import RelatedIndex
from newshive.moments import DAY
from newshive.rows import Row
from newshive.script import headline

_UNNAMED = "newsroom"
_FRONT_PAGE, _SITEMAP = 30, 1000


class FastClock:
    """Stream time that starts at `start` and runs `speed` times as fast as the wall's."""

    def __init__(self, start: float, speed: float = 1) -> None:
        self._start, self._speed, self._began = start, speed, time.monotonic()

    def __call__(self) -> float:
        return self._start + (time.monotonic() - self._began) * self._speed


class Visit(NamedTuple):
    at: float
    """By `time.monotonic`."""
    url: str
    status: int


@dataclass(slots=True)
class _Site:
    name: str
    url: str = ""
    numbers: list[int] = field(default_factory=list)


class Newsroom:
    """One site for each outlet, each on its own port, showing what has been published by `clock()`.

        async with Newsroom(rows, FastClock(rows[0].published, speed=3600)) as newsroom:
            front_pages = list(newsroom.sites.values())

    A site has `/`, `/articles/N`, `/feed.xml`, `/news-sitemap.xml` and `/robots.txt`. An undated row appears
    with the one before it. Each port takes a file descriptor, so outlets past `max_sites`, the smallest,
    share one site with the rows that name none.
    """

    def __init__(
        self, rows: Iterable[Row], clock: Callable[[], float], *, feed_length: int = 50, max_sites: int = 100
    ) -> None:
        self._clock, self._feed_length = clock, feed_length
        timed, moment = [], float("-inf")
        for row in rows:
            moment = moment if row.published is None else row.published
            timed.append((moment, row))
        timed.sort(key=lambda pair: pair[0])
        self._times = [moment for moment, _ in timed]
        self._rows = [row for _, row in timed]
        self._related = RelatedIndex(f"{row.title} {row.text[:400]}" for row in self._rows)

        sizes = Counter(row.source or _UNNAMED for row in self._rows)
        named = {name for name, _ in sizes.most_common(max_sites - (len(sizes) > max_sites))}
        self._sites: dict[str, _Site] = {}
        self._homes: list[_Site] = []
        for number, row in enumerate(self._rows):
            name = row.source if row.source and row.source in named else _UNNAMED
            self._homes.append(self._sites.setdefault(name, _Site(name)))
            self._homes[-1].numbers.append(number)
        self._runners: list[web.ServerRunner] = []
        self.visits: deque[Visit] = deque(maxlen=100_000)
        """The latest requests, as a server's log would have them."""

    async def __aenter__(self) -> Self:
        for site in self._sites.values():
            listener = socket.create_server(("127.0.0.1", 0))
            site.url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
            runner = web.ServerRunner(web.Server(partial(self._answer, site), access_log=None))
            self._runners.append(runner)
            await runner.setup()
            await web.SockSite(runner, listener).start()
        return self

    async def __aexit__(self, *_: object) -> None:
        for runner in self._runners:
            await runner.cleanup()

    @property
    def sites(self) -> dict[str, str]:
        """Each outlet's name and the address of its front page."""
        return {name: site.url for name, site in self._sites.items()}

    @property
    def finished(self) -> bool:
        """Whether the clock has passed the last article."""
        return self._published() == len(self._rows)

    def row_at(self, url: str) -> Row | None:
        """The row that an address serves, so that a crawl can be scored."""
        number = self._number(url)
        return self._rows[number] if number is not None and self._item(number).url == url else None

    def _published(self) -> int:
        return bisect_right(self._times, self._clock())

    def _number(self, url: str) -> int | None:
        digits = url.partition("/articles/")[2]
        return (
            int(digits) if digits.isdecimal() and len(digits) < 12 and int(digits) < len(self._rows) else None
        )

    def _item(self, number: int) -> Item:
        row = self._rows[number]
        url = f"{self._homes[number].url}articles/{number}"
        return Item(url, row.title or headline("", row.text), row.text, row.published)

    def _latest(self, site: _Site, most: int) -> list[Item]:
        end = bisect_right(site.numbers, self._published() - 1)
        return [self._item(number) for number in reversed(site.numbers[max(0, end - most) : end])]

    def _document(self, site: _Site, path: str) -> tuple[str, str] | None:
        if path == "/":
            return "text/html", _documents.front_page(site.name, self._latest(site, _FRONT_PAGE), self.sites)
        if path == "/feed.xml":
            return "application/rss+xml", _documents.feed(
                site.name, site.url, self._latest(site, self._feed_length)
            )
        if path == "/news-sitemap.xml":
            since = self._clock() - 2 * DAY  # A news sitemap holds two days.
            recent = [item for item in self._latest(site, _SITEMAP) if (item.published or since) >= since]
            return "application/xml", _documents.sitemap(site.name, recent)
        if path == "/robots.txt":
            return "text/plain", f"User-agent: *\nDisallow: /private/\nSitemap: {site.url}news-sitemap.xml\n"
        number = self._number(path)
        if number is None or number >= self._published() or self._homes[number] is not site:
            return None
        related = map(self._item, self._related.earlier(number))
        return "text/html", _documents.article_page(site.name, self._item(number), related)

    async def _answer(self, site: _Site, request: web.BaseRequest) -> web.Response:
        response = web.Response(status=404, text="Not found")
        if document := self._document(site, request.path):
            kind, text = document
            etag = f'"{xxh3_64_hexdigest(text.encode())}"'
            if request.headers.get("If-None-Match") == etag:
                response = web.Response(status=304, headers={"ETag": etag})
            else:
                response = web.Response(text=text, content_type=kind, headers={"ETag": etag})
        self.visits.append(Visit(time.monotonic(), site.url + request.path[1:], response.status))
        return response
