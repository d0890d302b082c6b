"""The topics and stories that a reader keeps on the front page. They are kept in a cookie."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Form, Response

from newshive.errors import InputError, NotFoundError
from newshive.records import Story, Topic
from newshive.web.visit import Visit, Visiting, path_of, see

router = APIRouter()
_MOST = 8


@router.post("/follow")
def follow(visit: Visiting, id: Annotated[str, Form(pattern="^[st][0-9]+$")]) -> Response:
    """Follows it or, if it is followed, stops."""
    now = [group.id for group in followed(visit)]
    if id not in now and len(now) >= _MOST:
        raise InputError(f"The front page has room for {_MOST} topics and stories. Unfollow one first.")
    response = see(path_of(id))
    kept = [other for other in now if other != id] if id in now else [*now, id]
    visit.remember(response, "following", "-".join(kept))
    return response


def followed(visit: Visit, *others: str) -> list[Story | Topic]:
    """Ids lead to their successors, so two may lead to one."""
    return list({group.id: group for group in _groups(visit, others)}.values())


def crowded_out(visit: Visit, *others: str) -> list[str]:
    """The ids that `followed` has no room for."""
    return _ids(visit, others)[_MOST:]


def _ids(visit: Visit, others: tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys([*re.findall("[st][0-9]+", visit.recall("following")), *others]))


def _groups(visit: Visit, others: tuple[str, ...]) -> Iterator[Story | Topic]:
    for id in _ids(visit, others)[:_MOST]:
        with suppress(NotFoundError):
            yield (visit.news.story if id[0] == "s" else visit.news.topic)(id, as_of=visit.as_of)
