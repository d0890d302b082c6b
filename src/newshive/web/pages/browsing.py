"""What the pages that list have in common: the period and paging."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Query

from newshive.listing import Listing
from newshive.records import Overview
from newshive.web.rest.answers import LARGEST_OFFSET
from newshive.web.visit import Visit

_ROWS = 24
_BUSY = 200
"""Articles a day from which one day fills a page."""

Offset = Annotated[int, Query(ge=0, le=LARGEST_OFFSET)]


@dataclass(frozen=True, slots=True)
class Paged:
    rows: list[Any]
    previous: str | None
    next: str | None


def paged(
    visit: Visit, offset: int, listing: Callable[..., Listing[Any]], *words: str, **filters: Any
) -> Paged:
    found = listing(*words, **filters, as_of=visit.as_of, limit=_ROWS + 1, offset=offset)
    return Paged(
        found[:_ROWS],
        visit.changed(offset=max(0, offset - _ROWS) or None) if offset else None,
        visit.changed(offset=offset + _ROWS) if len(found) > _ROWS else None,
    )


def usual_period(stream: Overview) -> str:
    if not (stream.first and stream.last):
        return "all"
    daily = stream.articles / max(1, (stream.last - stream.first).days)
    return "24h" if daily >= _BUSY else "7d" if daily >= _BUSY / 20 else "31d"
