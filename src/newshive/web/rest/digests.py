"""The calls that sum the news up: the brief and the daily counts."""

import io
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from newshive.briefing.brief import Brief
from newshive.period import RECENT
from newshive.web.rest.answers import AsOf, Filters, Since, download, record, spreadsheet
from newshive.web.visit import Visiting

router = APIRouter(prefix="/api", tags=["news"])


@router.get("/brief", response_model=Brief)
def brief(
    visit: Visiting,
    since: str = "24h",
    topic: Annotated[list[str] | None, Query(description="Each gets a section of its own.")] = None,
    as_of: AsOf = None,
    format: Literal["json", "markdown", "html"] = "json",
    timezone: str = "UTC",
) -> Response:
    """What is bursting, what is new and what grew, since a time, a span or a mark."""
    found = visit.news.brief(since, topics=topic or (), as_of=as_of)
    if format == "markdown":
        return download("brief.md", found.to_markdown(timezone).encode(), "text/markdown")
    if format == "html":
        return download("brief.html", found.to_html(timezone).encode(), "text/html")
    return record(found)


@router.get("/counts", response_class=Response)
def counts(visit: Visiting, filters: Filters, since: Since = RECENT) -> Response:
    """Articles a day by story, topic and outlet, as CSV."""
    visit.news.export("counts", out := io.BytesIO(), "csv", since=since, **filters)
    return spreadsheet("counts", out.getvalue())
