"""RSS, Atom and JSON Feed."""

import io
import json
import re
from datetime import UTC, tzinfo
from typing import Any

from newshive.dates import read_web_date
from newshive.errors import ExtractError
from newshive.extract._blocks import paragraphed, plain_line, plain_text
from newshive.extract._limits import MOST_FEED_TAGS, MOST_ITEMS, check_count, check_markup
from newshive.extract._metadata import language_code
from newshive.extract._records import Entry, Feed
from newshive.urls import normalise_url, outlet_of

_ITEM = re.compile(r"<(?:item|entry)[\s/>]")


def extract_feed(
    data: bytes, url: str | None = None, *, content_type: str | None = None, zone: tzinfo = UTC
) -> Feed:
    """Read a feed, well formed or not, or raise ExtractError. A date that cannot be read is None.

    `url` is where the feed was fetched from. `zone` is that of dates that carry none.
    """
    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        return _json_feed(data, url, zone)
    import feedparser

    markup = data.replace(b"\0", b"").decode("latin-1")  # Tags read the same in any encoding.
    check_count("feed", len(_ITEM.findall(markup)), MOST_ITEMS, "items")
    check_markup("feed", markup, MOST_FEED_TAGS)
    try:
        # A stream, because feedparser takes bytes for the name of a file to open.
        parsed = feedparser.parse(
            io.BytesIO(data),
            response_headers={"content-type": content_type} if "charset" in (content_type or "") else None,
            resolve_relative_uris=False,
            sanitize_html=False,
        )
    except (ValueError, LookupError, ArithmeticError, AttributeError, AssertionError, TypeError) as error:
        raise ExtractError(f"The feed is too damaged to read ({error}).") from None
    if not parsed.get("version") and not parsed.entries:
        raise ExtractError("This is not an RSS, Atom or JSON feed.")
    site = _url(parsed.feed.get("link"), url)
    return Feed(
        title=plain_line(parsed.feed.get("title") or ""),
        site=site,
        language=language_code(parsed.feed.get("language")),
        # As a plain dict, since feedparser's own answers a missing date with another one, and warns.
        entries=tuple(_xml_entry(dict(item), url or site, zone) for item in parsed.entries),
    )


def _xml_entry(item: dict[str, Any], base: str | None, zone: tzinfo) -> Entry:
    link = item.get("link")
    # feedparser offers an id as the link, and only an absolute one can be that.
    url = _url(link, None if item.get("guidislink") and link == item.get("id") else base)
    outlet = _outlet(item.get("feedburner_origlink") or url or base)
    # Some aggregators link through their own site, and name the outlet beside the link.
    source = item.get("source") or {}
    if (credited := _url(source.get("href"), None)) and (not base or outlet == _outlet(base)):
        outlet = outlet_of(credited)
    texts = [item.get("summary") or "", *(content.get("value") or "" for content in item.get("content", ()))]
    updated = read_web_date(item.get("updated"), zone)
    return Entry(
        url=url,
        id=item.get("id") or None,
        title=plain_line(item.get("title") or ""),
        text=max(map(plain_text, dict.fromkeys(texts)), key=len),
        published=read_web_date(item.get("published") or item.get("created"), zone) or updated,
        updated=updated,
        outlet=outlet,
    )


def _json_feed(data: bytes, url: str | None, zone: tzinfo) -> Feed:
    try:
        feed = json.loads(data, strict=False)
    except (ValueError, RecursionError) as error:
        raise ExtractError(f"The feed is not valid JSON ({error}).") from None
    if "jsonfeed.org" not in _field(feed, "version") or not isinstance(feed.get("items"), list):
        raise ExtractError("This is JSON, but not a JSON Feed.")
    check_count("feed", len(feed["items"]), MOST_ITEMS, "items")
    site = _url(_field(feed, "home_page_url"), url)
    return Feed(
        title=plain_line(_field(feed, "title")),
        site=site,
        language=language_code(_field(feed, "language")),
        entries=tuple(
            _json_entry(item, url or site, zone) for item in feed["items"] if isinstance(item, dict)
        ),
    )


def _json_entry(item: dict[str, Any], base: str | None, zone: tzinfo) -> Entry:
    url = _url(_field(item, "url") or _field(item, "external_url"), base)
    texts = [paragraphed(_field(item, name)) for name in ("summary", "content_text")]
    updated = read_web_date(_field(item, "date_modified"), zone)
    return Entry(
        url=url,
        id=plain_line(_field(item, "id")) or None,
        title=plain_line(_field(item, "title")),
        text=max(*texts, plain_text(_field(item, "content_html")), key=len),
        published=read_web_date(_field(item, "date_published"), zone) or updated,
        updated=updated,
        outlet=_outlet(url or base),
    )


def _field(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    return str(value) if isinstance(value, str | int) else ""


def _url(address: str | None, base: str | None) -> str | None:
    return normalise_url(address, base) if address else None


def _outlet(address: str | None) -> str | None:
    url = _url(address, None)
    return outlet_of(url) if url else None
