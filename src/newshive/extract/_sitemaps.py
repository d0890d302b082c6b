"""Sitemaps and their indexes, with Google's news extension."""

import zlib
from datetime import UTC, tzinfo

from newshive.dates import read_web_date
from newshive.errors import ExtractError
from newshive.extract._blocks import plain_line
from newshive.extract._limits import MOST_LISTED, check_count
from newshive.extract._records import Entry, Sitemap
from newshive.extract._xml import Element, local_name, parse_xml
from newshive.urls import normalise_url, outlet_of

_MAX_SIZE = 50 * 2**20  # the protocol's own limit


def extract_sitemap(data: bytes, url: str | None = None, *, zone: tzinfo = UTC) -> Sitemap:
    """Read a sitemap or an index of sitemaps, gzipped or not, or raise ExtractError."""
    if data.startswith(b"\x1f\x8b"):
        data = _unzipped(data)
    root = parse_xml(data, ("urlset", "sitemapindex"), "a sitemap")
    check_count("sitemap", len(root), MOST_LISTED, "addresses")
    items = [_fields(item) for item in root]
    entries = [entry for fields in items if (entry := _entry(fields, url, zone))]
    if local_name(root) == "sitemapindex":
        entries.sort(key=lambda entry: entry.updated or 0, reverse=True)
        return Sitemap(entries=(), sitemaps=tuple(entries), is_news=False)
    return Sitemap(entries=tuple(entries), sitemaps=(), is_news=any("news" in fields for fields in items))


def _unzipped(data: bytes) -> bytes:
    try:
        data = zlib.decompressobj(wbits=31).decompress(data, _MAX_SIZE + 1)
    except zlib.error as error:
        raise ExtractError(f"The sitemap is a damaged gzip ({error}).") from None
    if len(data) > _MAX_SIZE:
        raise ExtractError(f"The sitemap unpacks to more than {_MAX_SIZE >> 20} MB.")
    return data


def _fields(item: Element) -> dict[str, str]:
    # Images and videos have a `loc` and a `title` too, so only the news element is looked into.
    news = [inner for child in item if local_name(child) == "news" for inner in child]
    fields = {local_name(element): (element.text or "").strip() for element in (*item, *news)}
    return {"loc": (item.text or "").strip()} | fields  # Some sites leave out the `loc` around the address.


def _entry(fields: dict[str, str], base: str | None, zone: tzinfo) -> Entry | None:
    if not fields.get("loc") or not (url := normalise_url(fields["loc"], base)):
        return None
    return Entry(
        url=url,
        title=plain_line(fields.get("title", "")),
        published=read_web_date(fields.get("publication_date"), zone),
        updated=read_web_date(fields.get("lastmod"), zone),
        outlet=outlet_of(url),
    )
