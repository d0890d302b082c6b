"""The forms that correct, and the list from which corrections are undone."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from newshive.errors import InputError, NotFoundError
from newshive.records import Correction
from newshive.web.visit import Visiting, path_of, see

router = APIRouter(prefix="/corrections")
Field = Annotated[str, Form()]


@router.get("")
def corrections(visit: Visiting) -> Response:
    return visit.page("corrections", corrections=visit.news.corrections.list(undone=True))


@router.post("/rename")
def rename(visit: Visiting, id: Field, name: Field = "") -> Response:
    return _show(visit.news.corrections.rename(id, name))


@router.post("/merge")
def merge(visit: Visiting, id: Field, chosen: Field = "", typed: Field = "") -> Response:
    if not (into := typed.strip() or chosen):
        raise InputError("Choose what to merge it into, or give that one's id.")
    try:
        return _show(visit.news.corrections.merge(id, into=into))
    except NotFoundError:
        return see(path_of(id), mistyped=into)


@router.post("/move")
def move(
    visit: Visiting,
    articles: Annotated[list[str], Form()],
    back_to: Field,
    chosen: Field = "",
    typed: Field = "",
) -> Response:
    to = typed.strip() or chosen or None
    try:
        return _show(visit.news.corrections.move(articles, to=to))
    except NotFoundError:
        if not to:
            raise
        return see(path_of(back_to), mistyped=to, ticked=articles)


@router.post("/mute")
def mute(visit: Visiting, id: Field) -> Response:
    return _show(visit.news.corrections.mute(id))


@router.post("/unmute")
def unmute(visit: Visiting, id: Field, back_to: Field = "") -> Response:
    visit.news.corrections.unmute(id)
    return see(path_of(back_to or id))


@router.post("/undo")
def undo(visit: Visiting, id: Field, back_to: Field = "") -> Response:
    undone = visit.news.corrections.undo(id)
    if undone.articles and back_to:  # The story that they were moved to may be gone.
        back_to = visit.news.article(undone.articles[0]).story or ""
    return see(path_of(back_to), done=undone.id) if back_to else see("/corrections")


def _show(made: Correction) -> Response:
    return see(path_of(made.subject), done=made.id) if made.subject else see("/corrections")
