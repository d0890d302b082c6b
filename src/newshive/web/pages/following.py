"""The topics and stories that a reader keeps on the front page. They are kept in a cookie."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, Response

from newshive import ids
from newshive.errors import InputError, NotFoundError
from newshive.records import Article, Burst, Growth, Story, Topic
from newshive.web.visit import Visit, Visiting, path_of, see

router = APIRouter()
_MOST = 8


@dataclass(frozen=True, slots=True)
class News:
    """What has happened in a followed topic or story."""

    group: Story | Topic
    bursts: Sequence[Burst]
    growth: Sequence[Growth] = ()
    """Of a topic's stories."""
    arrivals: Sequence[Article] = ()
    """A story's new articles without the reprints, the latest first."""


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


def news_of(visit: Visit, group: Story | Topic, since: str, seen: str) -> News:
    """`since` is the period of the bursts. `seen` is the key of the last article that is not news."""
    news, as_of = visit.news, visit.as_of
    if isinstance(group, Topic):
        bursts = news.bursts(since=since, topic=group.id, as_of=as_of, limit=2)
        return News(group, bursts, growth=news.growth(seen, topic=group.id, as_of=as_of, limit=3))
    bursts = news.bursts(since=since, story=group.id, as_of=as_of, limit=2)
    return News(group, bursts, arrivals=_arrivals(visit, group, seen))


def _arrivals(visit: Visit, story: Story, seen: str) -> list[Article]:
    """Like a topic's growth, it goes by arrival and not by date."""
    found, last = visit.news.articles(story=story.id, as_of=visit.as_of), ids.number(seen, "article")
    return [one for one in reversed(found) if ids.number(one.key, "article") > last and not one.reprint_of]


def _ids(visit: Visit, others: tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys([*re.findall("[st][0-9]+", visit.recall("following")), *others]))


def _groups(visit: Visit, others: tuple[str, ...]) -> Iterator[Story | Topic]:
    for id in _ids(visit, others)[:_MOST]:
        with suppress(NotFoundError):
            yield (visit.news.story if id[0] == "s" else visit.news.topic)(id, as_of=visit.as_of)
