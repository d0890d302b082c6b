"""Fetches and extracts one source or one page. Nothing here touches the store."""

import asyncio
from collections.abc import Container
from dataclasses import dataclass, field
from datetime import tzinfo
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from newshive.dates import find_zone
from newshive.errors import ExtractError, NewshiveError
from newshive.extract import Entry, NotArticle, Page, Sitemap, extract_feed, extract_page, extract_sitemap
from newshive.fetch import Fetcher, Response, Validators
from newshive.store.links import Link
from newshive.store.sources import Followed, Versions
from newshive.swarm.frontier import is_headline
from newshive.urls import news_first, normalise_url, outlet_of

_MOST_PAGES = 1000
"""A news sitemap's own limit. A sitemap of a whole archive gives its newest."""
_INDEX_PARTS = 3
_NOT_PAGES = ("audio/", "video/", "image/", "application/pdf")


@dataclass(slots=True)
class Polled:
    entries: list[Entry] | None = None
    """None if nothing has changed."""
    title: str = ""
    moved_to: str | None = None
    versions: Versions = field(default_factory=dict)


class Looked(NamedTuple):
    page: Page | None
    """None if it has not changed."""
    validators: Validators


async def poll(fetcher: Fetcher, source: Followed) -> Polled:
    return await _Poll(fetcher, source).run()


class _Poll:
    def __init__(self, fetcher: Fetcher, source: Followed) -> None:
        self._fetcher, self._source, self._zone = fetcher, source, find_zone(source.timezone)
        self._polled = Polled()

    async def run(self) -> Polled:
        source, polled = self._source, self._polled
        if (response := await self._changed(source.url)) is None:
            return polled
        if source.kind == "feed":
            feed = await asyncio.to_thread(
                extract_feed, response.body, response.url, content_type=response.content_type, zone=self._zone
            )
            polled.title, polled.entries = feed.title, list(feed.entries)
        elif source.kind == "page":
            polled.entries = _teasers(await _page(response, self._zone), source.pages)
        else:
            sitemap = await self._sitemap(response)
            entries = await self._parts(sitemap) if sitemap.sitemaps else list(sitemap.entries)
            entries.sort(key=lambda entry: entry.published or entry.updated or 0, reverse=True)
            polled.entries = entries[:_MOST_PAGES] or None
        return polled

    async def _changed(self, url: str) -> Response | None:
        etag, last_modified, before = self._source.versions.get(url, (None, None, None))
        response = await self._fetcher.get(url, Validators(etag, last_modified))
        if response.moved and url == self._source.url:
            url = self._polled.moved_to = normalise_url(response.url) or url
        # Many servers offer no validators, and parsing is the dearest part of a poll.
        digest = before if response.not_modified else xxh3_64_hexdigest(response.body)
        self._polled.versions[url] = [response.validators.etag, response.validators.last_modified, digest]
        return None if digest == before else response

    async def _sitemap(self, response: Response) -> Sitemap:
        return await asyncio.to_thread(extract_sitemap, response.body, response.url, zone=self._zone)

    async def _parts(self, index: Sitemap) -> list[Entry]:
        """The entries of an index's newest parts. It fails only if they all do."""
        self._polled.versions.clear()  # An index often stays the same while its parts change.
        urls = news_first(part.url for part in index.sitemaps if part.url)[:_INDEX_PARTS]
        entries: list[Entry] = []
        failures = []
        for url in urls:
            try:
                if response := await self._changed(url):
                    part = await self._sitemap(response)
                    if part.sitemaps:
                        raise ExtractError(f"An index may list only sitemaps of pages. Add {url} itself.")
                    entries += part.entries
            except NewshiveError as error:
                self._polled.versions.pop(url, None)
                failures.append(error)
        if len(failures) == len(urls):
            raise failures[0]
        return entries


async def look(fetcher: Fetcher, link: Link, timezone: str) -> Looked:
    return await look_at(fetcher, link.key, unchanged(link).validators, timezone)


async def look_at(
    fetcher: Fetcher, url: str, known: Validators, timezone: str, sites: Container[str] | None = None
) -> Looked:
    response = await fetcher.get(url, known, sites)
    page = None if response.not_modified else await _page(response, find_zone(timezone))
    return Looked(page, response.validators)


def unchanged(link: Link) -> Looked:
    return Looked(None, Validators(link.etag, link.last_modified))


async def _page(response: Response, zone: tzinfo) -> Page:
    if (response.content_type or "").lower().startswith(_NOT_PAGES):
        raise ExtractError(f"This is not a web page, but {response.content_type}.")
    return await asyncio.to_thread(
        extract_page, response.body, response.url, content_type=response.content_type, zone=zone
    )


def _teasers(page: Page, pages: bool) -> list[Entry]:
    """Where pages are fetched these have no title, so that only one that proves an article is stored."""
    entries = [
        Entry(url=link.url, title="" if pages else link.text, outlet=page.outlet)
        for link in page.links
        if outlet_of(link.url) == page.outlet and link.url != page.url and is_headline(link.text)
    ]
    if not entries:
        what = page.not_article if page.not_article not in (None, NotArticle.LISTING) else "without headlines"
        raise ExtractError(f"The page is {what}, and links to no articles.")
    return entries[:_MOST_PAGES]
