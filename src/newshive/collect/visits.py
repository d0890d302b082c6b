"""Fetches and extracts one source or one page. Nothing here touches the store."""

import asyncio
from dataclasses import dataclass, field
from datetime import tzinfo
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from newshive.dates import find_zone
from newshive.errors import ExtractError
from newshive.extract import Entry, NotArticle, Page, extract_feed, extract_page, extract_sitemap
from newshive.fetch import Fetcher, Response, Validators
from newshive.store.links import Link
from newshive.store.sources import Followed, Versions
from newshive.urls import normalise_url, outlet_of

_MOST_PAGES = 1000
"""A news sitemap's own limit. A sitemap of a whole archive gives its newest."""
_INDEX_PARTS = 3
_HEADLINE = 20
"""In bytes of UTF-8, so that it suits Chinese too. A link with less text is taken for part of a menu."""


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
    polled, zone = Polled(), find_zone(source.timezone)

    async def changed(url: str) -> Response | None:
        etag, last_modified, before = source.versions.get(url, (None, None, None))
        response = await fetcher.get(url, Validators(etag, last_modified))
        if response.moved and url == source.url:
            url = polled.moved_to = normalise_url(response.url) or url
        # Many servers offer no validators, and parsing is the dearest part of a poll.
        digest = before if response.not_modified else xxh3_64_hexdigest(response.body)
        polled.versions[url] = [response.validators.etag, response.validators.last_modified, digest]
        return None if digest == before else response

    if (response := await changed(source.url)) is None:
        return polled
    if source.kind == "feed":
        feed = await asyncio.to_thread(
            extract_feed, response.body, response.url, content_type=response.content_type, zone=zone
        )
        polled.title, polled.entries = feed.title, list(feed.entries)
    elif source.kind == "page":
        polled.entries = _teasers(await _page(response, zone), source.pages)
    else:
        sitemap = await asyncio.to_thread(extract_sitemap, response.body, response.url, zone=zone)
        entries = list(sitemap.entries)
        if sitemap.sitemaps:
            polled.versions.clear()  # An index often stays the same while its parts change.
        parts = sorted((part.url for part in sitemap.sitemaps if part.url), key=_not_news)
        for url in parts[:_INDEX_PARTS]:
            if part := await changed(url):
                entries += (await asyncio.to_thread(extract_sitemap, part.body, part.url, zone=zone)).entries
        entries.sort(key=lambda entry: entry.published or entry.updated or 0, reverse=True)
        polled.entries = entries[:_MOST_PAGES] if entries or not parts else None
    return polled


async def look(fetcher: Fetcher, link: Link, timezone: str) -> Looked:
    response = await fetcher.get(link.key, unchanged(link).validators)
    page = None if response.not_modified else await _page(response, find_zone(timezone))
    return Looked(page, response.validators)


def unchanged(link: Link) -> Looked:
    return Looked(None, Validators(link.etag, link.last_modified))


async def _page(response: Response, zone: tzinfo) -> Page:
    return await asyncio.to_thread(
        extract_page, response.body, response.url, content_type=response.content_type, zone=zone
    )


def _not_news(url: str) -> bool:
    return "news" not in url.split("/", 3)[3].lower()


def _teasers(page: Page, pages: bool) -> list[Entry]:
    """Where pages are fetched these have no title, so that only one that proves an article is stored."""
    entries = [
        Entry(url=link.url, title="" if pages else link.text, outlet=page.outlet)
        for link in page.links
        if outlet_of(link.url) == page.outlet
        and link.url != page.url
        and len(link.text.encode()) >= _HEADLINE
    ]
    if not entries:
        what = page.not_article if page.not_article not in (None, NotArticle.LISTING) else "without headlines"
        raise ExtractError(f"The page is {what}, and links to no articles.")
    return entries[:_MOST_PAGES]
