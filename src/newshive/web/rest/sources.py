"""The calls that say what is followed."""

from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from newshive.following import Source, Subscribed
from newshive.web.rest.answers import Format, download, record, table
from newshive.web.visit import Visiting

router = APIRouter(prefix="/api", tags=["sources"])


class NewSources(BaseModel, extra="forbid"):
    addresses: Annotated[list[str], Field(min_length=1, max_length=100)]
    timezone: str | None = None
    pages: bool | None = None


@router.get("/sources", response_model=list[Source])
def sources(visit: Visiting, request: Request, format: Format = "json") -> Response:
    """What is followed, and the health of each."""
    return table(request, visit.news.sources(), format)


@router.get("/sources.opml", response_class=Response)
def sources_as_opml(visit: Visiting) -> Response:
    """The feeds among the sources."""
    return download("sources.opml", visit.news.sources_as_opml(), "text/x-opml")


@router.post("/sources", response_model=Subscribed)
def add_sources(visit: Visiting, new: NewSources) -> Response:
    """Finds and follows the feeds of public sites. Those that could not be added are in `failures`."""
    return record(
        visit.news.add_sources(*new.addresses, timezone=new.timezone, pages=new.pages, trusted=False)
    )


@router.delete("/sources/{id}", response_model=Source)
def remove_source(visit: Visiting, id: int) -> Response:
    """Its articles stay."""
    return record(visit.news.remove_sources(id)[0])
