"""From a site's address to its feeds and news sitemaps."""

import asyncio
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from newshive.errors import ExtractError, FetchError, RobotsError, StatusError
from newshive.extract import Feed, Page, Sitemap, extract_feed, extract_page, extract_sitemap
from newshive.fetch._fetcher import Fetcher
from newshive.fetch._records import Response
from newshive.following import Kind
from newshive.urls import is_within, news_first, normalise_url, path_of

# Each try costs the host's delay, so the lists are short.
_TRIES = 4
_USUAL_FEEDS = ("/feed", "/rss", "/rss.xml", "/feed.xml", "/atom.xml", "/index.xml")
_USUAL_SITEMAPS = ("/news-sitemap.xml", "/sitemap.xml")
_LOOKS_LIKE_FEED = re.compile(r"[/.](?:rss|atom|feed)(?:\.xml|\.json|/)?$", re.IGNORECASE)
_COMMENTS = re.compile(r"/comments/(?:feed|default)|comments-rss")
_YEAR = re.compile(r"20\d\d")


@dataclass(frozen=True, slots=True)
class Found:
    url: str
    kind: Kind
    """A sitemap may be an index. A page is to be watched for its links, for want of anything better."""
    title: str


async def discover(fetcher: Fetcher, address: str) -> list[Found]:
    """Return what can be polled for a site's news, each fetched once to prove it. Feeds come first.

    The address of a feed or a sitemap gives only itself. If nothing is found, the result is the page, or
    the FetchError that the page gave.
    """
    failure, url, page = None, address, None
    try:
        response = await fetcher.get(address)
    except (StatusError, RobotsError) as error:
        # Many a site bars robots from its pages and not from its feeds.
        if path_of(address):
            raise
        failure = error
    else:
        address, url = _lasting(address, response), response.url
        if (document := await asyncio.to_thread(_read, response)) is not None:
            return [_found(address, document)]
        page = await asyncio.to_thread(extract_page, response.body, url, content_type=response.content_type)

    found = await _feeds(fetcher, url, page) + await _sitemaps(fetcher, url)
    if failure and not found:
        raise failure
    return list(dict.fromkeys(found)) or [Found(address, "page", page.title if page else "")]


async def _feeds(fetcher: Fetcher, url: str, page: Page | None) -> list[Found]:
    offered: list[str] = []
    if page:
        linked = (link.url for link in page.links if _LOOKS_LIKE_FEED.search(link.url))
        offered = [feed for feed in page.feeds if not _COMMENTS.search(feed)]
        offered = offered or [feed for feed in linked if page.outlet and is_within(feed, page.outlet)]
    found: dict[frozenset[str | None], Found] = {}
    for candidate in _absolute([*offered[:_TRIES], *_USUAL_FEEDS], url):
        if found and candidate not in offered:
            break
        address, feed = await _probe(fetcher, candidate)
        if isinstance(feed, Feed):  # One feed is often offered as both RSS and Atom.
            found.setdefault(frozenset(entry.url for entry in feed.entries), _found(address, feed))
    return list(found.values())


async def _sitemaps(fetcher: Fetcher, url: str) -> list[Found]:
    try:
        listed = await fetcher.sitemaps(url)
    except FetchError:
        return []
    for candidate in news_first(_absolute(listed or _USUAL_SITEMAPS, url))[:_TRIES]:
        address, sitemap = await _probe(fetcher, candidate)
        if not isinstance(sitemap, Sitemap):
            continue
        if sitemap.is_news:
            return [_found(address, sitemap)]
        for listing in news_first(entry.url for entry in sitemap.sitemaps if entry.url)[:1]:
            inner_address, inner = await _probe(fetcher, listing)
            if isinstance(inner, Sitemap) and inner.is_news:
                # A part with a date in its name will be replaced, and so will the parts of a news index.
                follows_index = _YEAR.search(path_of(listing)) or "news" in path_of(address).lower()
                return [_found(address if follows_index else inner_address, inner)]
    return []


async def _probe(fetcher: Fetcher, url: str) -> tuple[str, Feed | Sitemap | None]:
    try:
        response = await fetcher.get(url)
    except FetchError:
        return url, None
    return _lasting(url, response), await asyncio.to_thread(_read, response)


def _read(response: Response) -> Feed | Sitemap | None:
    with suppress(ExtractError):
        return extract_sitemap(response.body, response.url)
    with suppress(ExtractError):
        return extract_feed(response.body, response.url, content_type=response.content_type)
    return None


def _found(url: str, document: Feed | Sitemap) -> Found:
    return Found(url, "feed", document.title) if isinstance(document, Feed) else Found(url, "sitemap", "")


def _lasting(asked: str, response: Response) -> str:
    return response.url if response.moved else asked


def _absolute(addresses: Iterable[str], base: str) -> list[str]:
    return list(dict.fromkeys(filter(None, (normalise_url(address, base) for address in addresses))))
