"""The parameters that calls share, and listings as JSON or CSV."""

import codecs
import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import Depends, Query, Request, Response

from newshive import formats
from newshive.listing import Listing

PAGE, LARGEST_PAGE, LARGEST_OFFSET = 20, 1000, 10**9
_WHEN = "A day, a time, or a span back from the end of the stream: 2014-10-23, 2014-10-23T19:30Z, 24h."

Since = Annotated[str, Query(description=f"{_WHEN} `all` lifts the bound.")]
AsOf = Annotated[str | None, Query(description="The news as it was known at this time, or at this mark.")]
Muted = Annotated[bool, Query(description="Whether to take in what is muted.")]
Format = Annotated[Literal["json", "csv"], Query(description="With no limit, CSV holds every row.")]


async def _filters(
    until: Annotated[str | None, Query(description=_WHEN)] = None,
    topic: Annotated[str | None, Query(description="A topic's id.")] = None,
    source: Annotated[str | None, Query(description="An outlet's whole name.")] = None,
    as_of: AsOf = None,
) -> dict[str, Any]:
    return {"until": until, "topic": topic, "source": source, "as_of": as_of}


@dataclass
class _Pager:
    request: Request
    limit: Annotated[
        int | None, Query(ge=1, le=LARGEST_PAGE, description=f"By default {PAGE}; at most {LARGEST_PAGE}.")
    ] = None
    offset: Annotated[int, Query(ge=0, le=LARGEST_OFFSET, description="How many to pass over.")] = 0
    format: Format = "json"

    def answer(self, listing: Callable[..., Listing[Any]], *arguments: object, **filters: object) -> Response:
        limit = self.limit or (None if self.format == "csv" else PAGE)
        # One more is asked for, to learn whether there is a next page.
        found = listing(*arguments, **filters, limit=limit and limit + 1, offset=self.offset)
        response = table(self.request, Listing(found.kind, found[:limit]), self.format)
        if limit and len(found) > limit:
            following = self.request.url.remove_query_params("token")
            following = following.include_query_params(offset=self.offset + limit)
            response.headers["link"] = f'<{following}>; rel="next"'
        return response


Filters = Annotated[dict[str, Any], Depends(_filters)]
Pager = Annotated[_Pager, Depends()]


def record(value: object, status: int = 200) -> Response:
    return Response(formats.to_json(value), status, media_type="application/json")


def table(request: Request, found: Listing[Any], format: Format) -> Response:
    if format == "json":
        return record(list(found))
    out = io.BytesIO()
    formats.write(found.kind, found, "csv", out)
    return spreadsheet(request.scope["route"].path.rpartition("/")[2], out.getvalue())


def spreadsheet(name: str, rows: bytes) -> Response:
    return download(f"{name}.csv", codecs.BOM_UTF8 + rows, "text/csv")  # The mark is for Excel.


def download(name: str, contents: bytes, media_type: str) -> Response:
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(contents, headers=headers, media_type=media_type)
