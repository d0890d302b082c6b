"""A saved page or feed becomes rows. This is what the worker processes run."""

from collections.abc import Iterator
from typing import NamedTuple

from newshive.dates import find_zone
from newshive.errors import ExtractError
from newshive.extract import extract_feed, extract_page
from newshive.moments import to_datetime
from newshive.read._convert import to_rows
from newshive.read._values import MAX_ROW, TOO_LARGE, Record
from newshive.rows import Layout, Problem, Row


class Document(NamedTuple):
    path: str
    number: int
    kind: str
    data: bytes
    id: str | None = None
    url: str | None = None
    content_type: str | None = None
    captured: int | None = None


def extract_batch(batch: list[Document | Problem], timezone: str) -> list[Row | Problem]:
    results: list[Row | Problem] = []
    for item in batch:
        if isinstance(item, Problem):
            results.append(item)
            continue
        # The options that name columns are for the tables read in the same call.
        for row in to_rows(_records(item, timezone), item.path, Layout(), results.append):
            results.append(row)
    return results


def _records(document: Document, timezone: str) -> Iterator[Record]:
    if len(document.data) > MAX_ROW:
        yield document.number, None, TOO_LARGE.replace("row", document.kind)
    elif document.kind == "page":
        yield _page(document, timezone)
    else:
        try:
            feed = extract_feed(document.data, zone=find_zone(timezone))
        except ExtractError as error:
            yield document.number, None, str(error)
            return
        for number, entry in enumerate(feed.entries, 1):
            fields = {"id": entry.id, "url": entry.url, "source": entry.outlet, "title": entry.title}
            yield number, fields | {"text": entry.text, "published": _iso(entry.published)}, None


def _page(document: Document, timezone: str) -> Record:
    page = extract_page(
        document.data, document.url, content_type=document.content_type, zone=find_zone(timezone)
    )
    if page.not_article:
        return document.number, None, f"{document.url or 'the page'} is {page.not_article}"
    published = page.published and min(page.published, document.captured or page.published)
    fields = {
        "id": document.id,
        "url": page.url,
        "source": page.outlet or page.outlet_name,
        "title": page.title,
        "text": page.text,
        "published": _iso(published),
        "location": page.location,
        "language": page.language,
        "links": [link.url for link in page.links if link.in_body],
    }
    return document.number, fields, None


def _iso(seconds: int | None) -> str | None:
    return None if seconds is None else to_datetime(seconds).isoformat()
