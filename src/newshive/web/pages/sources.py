"""The sources with their health, and the forms that add and remove them."""

from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile

from newshive.errors import InputError
from newshive.web.visit import Visit, Visiting, see

router = APIRouter(prefix="/sources")


@router.get("")
def sources(visit: Visiting) -> Response:
    return _page(visit)


@router.post("")
def add(
    visit: Visiting,
    address: Annotated[str, Form(max_length=2000)] = "",
    opml: UploadFile | None = None,
    starter: Annotated[bool, Form()] = False,
    timezone: Annotated[str, Form()] = "",
    summaries_only: Annotated[bool, Form()] = False,
) -> Response:
    given: list[str | bytes] = [*address.split(), *([opml.file.read()] if opml and opml.filename else ())]
    try:
        done = visit.news.add_sources(
            *given,
            starter=starter,
            timezone=timezone.strip() or None,
            pages=False if summaries_only else None,
            trusted=False,
        )
    except InputError as error:
        return _page(visit, 400, typed=address, faults=[str(error)])
    faults = [f"Could not add {failure.address}: {failure.message}" for failure in done.failures]
    return _page(visit, 400 if faults else 200, typed=address if faults else "", faults=faults, done=done)


@router.post("/{id}/remove")
def remove(visit: Visiting, id: int) -> Response:
    visit.news.remove_sources(id)
    return see("/sources")


def _page(visit: Visit, status: int = 200, **context: object) -> Response:
    failing_first = sorted(visit.news.sources(), key=lambda source: not source.failures)
    return visit.page("sources", status, sources=failing_first, **context)
