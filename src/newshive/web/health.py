"""Whether all is well, for monitors, and whether anything has changed, for open pages."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from xxhash import xxh64_hexdigest

from newshive.api import Newshive
from newshive.errors import StoreError
from newshive.following import Source
from newshive.web.visit import Visiting

router = APIRouter(tags=["health"])
_OVERDUE = timedelta(minutes=15)


@dataclass(frozen=True, slots=True)
class Health:
    status: Literal["ok", "failing"]


@router.get("/healthz")
def healthz(visit: Visiting, response: Response) -> Health:
    """Answers 503 if the database cannot be read or every source is failing. It needs no token."""
    with suppress(StoreError):  # Its message names a path.
        if not all_failing(visit.news.sources()):
            return Health("ok")
    response.status_code = 503
    return Health("failing")


@router.get("/pulse", include_in_schema=False)
def pulse(visit: Visiting) -> PlainTextResponse:
    return PlainTextResponse(version_of(visit.news))


def version_of(news: Newshive) -> str:
    """Changes whenever the front page would. The overview's mark moves with each correction and undoing."""
    state = news.overview(), [source.id for source in news.sources() if source.failures]
    return xxh64_hexdigest(repr(state).encode())


def all_failing(sources: list[Source]) -> bool:
    return bool(sources) and all(source.failures for source in sources)


def unattended(sources: list[Source]) -> bool:
    """Whether every poll is long overdue, as when `watch` has stopped."""
    due = [source.next_poll for source in sources if source.next_poll]
    return bool(due) and max(due) < datetime.now(UTC) - _OVERDUE
