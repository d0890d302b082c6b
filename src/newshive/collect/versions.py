"""What a source or a page says of an article, and how that differs from what it said before."""

from xxhash import xxh3_64_hexdigest

from newshive.dates import find_zone
from newshive.extract import Entry, Page
from newshive.moments import latest_meant_in
from newshive.store.links import Fields
from newshive.store.revisions import REVISABLE
from newshive.store.sources import Followed
from newshive.urls import outlet_of, path_of

OWN = 4
"""The least rank of a source that is on the item's own site."""


def address(entry: Entry) -> str | None:
    """A feed that links its items to the front page gives them no address of their own."""
    return entry.url if entry.url and path_of(entry.url) else None


def key(entry: Entry, source: Followed) -> str:
    own_id = entry.id if entry.id != entry.url else None
    return address(entry) or f"{source.url}#{own_id or _mark((entry.title, entry.text or entry.published))}"


def rank(entry: Entry, source: Followed) -> int:
    """The outlet's word counts for more than an aggregator's, and a summary for more than a bare title."""
    own = outlet_of(address(entry) or source.url) == outlet_of(source.url)
    return OWN * own + 2 * source.pages + bool(entry.text)


def said(by: Entry | Page, seen: int, timezone: str = "UTC") -> Fields:
    """Only here is the source's zone known, so a bare day in it becomes a time that will not go stale."""
    published = by.published and min(latest_meant_in(find_zone(timezone), by.published), seen)
    return {"title": by.title, "text": by.text, "published": published}


def extra(page: Page) -> Fields:
    return {
        "outlet_name": page.outlet_name,
        "location": page.location,
        "language": page.language,
        "links": [target.url for target in page.links if target.in_body],
    }


def marks(fields: Fields) -> Fields:
    return {name: _mark(fields[name]) for name in REVISABLE}


def edits(fields: Fields, before: Fields) -> Fields:
    """A feed and a page seldom agree, so each is held only against its own last word."""
    return {
        name: fields[name]
        for name, mark in marks(fields).items()
        if fields[name] and mark != before.get(name)
    }


def filled_out(listed: Fields, page: Fields, own: bool) -> Fields:
    """An outlet's feed is surer of title and time than extraction is, and may even hold more of the text."""
    return {
        "title": (listed["title"] if own else "") or page["title"] or listed["title"],
        "text": max(page["text"], listed["text"], key=len),
        "published": listed["published"] or page["published"],
    }


def _mark(value: object) -> str:
    return xxh3_64_hexdigest(repr(value).encode())
