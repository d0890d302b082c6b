"""The calls that correct. Each takes effect at once."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from newshive.records import Correction
from newshive.web.rest.answers import Pager, record
from newshive.web.visit import Visiting

router = APIRouter(prefix="/api/corrections", tags=["corrections"])
Ids = Annotated[list[str], Field(min_length=1, max_length=1000)]


class Mute(BaseModel, extra="forbid"):
    id: str


class Rename(Mute):
    name: str


class Merge(BaseModel, extra="forbid"):
    ids: Ids
    into: str


class Move(BaseModel, extra="forbid"):
    articles: Ids
    to: str | None = None


@router.get("", response_model=list[Correction])
def corrections(visit: Visiting, pager: Pager, undone: bool = False) -> Response:
    """The corrections, newest first."""
    return pager.answer(visit.news.corrections.list, undone=undone)


@router.post("/rename", response_model=Correction, status_code=201)
def rename(visit: Visiting, order: Rename) -> Response:
    """Names a story or topic."""
    return record(visit.news.corrections.rename(order.id, order.name), 201)


@router.post("/merge", response_model=Correction, status_code=201)
def merge(visit: Visiting, order: Merge) -> Response:
    """Merges stories, or topics, into the one that keeps its id."""
    return record(visit.news.corrections.merge(order.ids, into=order.into), 201)


@router.post("/move", response_model=Correction, status_code=201)
def move(visit: Visiting, order: Move) -> Response:
    """Moves articles, with their reprints, to a story or else to a new one."""
    return record(visit.news.corrections.move(order.articles, to=order.to), 201)


@router.post("/mute", response_model=Correction, status_code=201)
def mute(visit: Visiting, order: Mute) -> Response:
    """Keeps a story or topic out of listings and alerts."""
    return record(visit.news.corrections.mute(order.id), 201)


@router.delete("/{id}", response_model=Correction)
def undo(visit: Visiting, id: str) -> Response:
    """Undoes a correction."""
    return record(visit.news.corrections.undo(id))
