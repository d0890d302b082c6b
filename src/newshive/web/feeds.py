"""Atom feeds of stories and bursts."""

from dataclasses import dataclass
from datetime import UTC, datetime

from fastapi import APIRouter, Response

from newshive.web.drawing import TEMPLATES
from newshive.web.rest.answers import Since
from newshive.web.visit import Visit, Visiting, address
from newshive.wording import counted, rounded

router = APIRouter(prefix="/feeds", tags=["feeds"])
_ENTRIES = 30


class Atom(Response):
    media_type = "application/atom+xml"


@dataclass(frozen=True, slots=True)
class _Entry:
    id: str
    path: str
    title: str
    updated: datetime | None
    summary: str


@router.get("/stories.atom", response_class=Atom)
def stories_feed(visit: Visiting, since: Since = "24h", topic: str = "", source: str = "") -> Atom:
    """The 30 leading stories. An entry keeps its id while its story grows."""
    entries = [
        _Entry(
            story.id,
            f"stories/{story.id}",
            story.title,
            story.last,
            f"{counted(story.articles, 'article')} from {counted(story.sources, 'outlet')}. "
            f"Story words: {', '.join(story.words)}.",
        )
        for story in visit.news.stories(
            since=since, topic=topic or None, source=source or None, limit=_ENTRIES
        )
    ]
    return _feed(visit, "Stories", entries, topic, source)


@router.get("/bursts.atom", response_class=Atom)
def bursts_feed(visit: Visiting, topic: str = "", source: str = "") -> Atom:
    """The 30 newest bursts."""
    entries = [
        _Entry(
            burst.id,
            f"bursts/{burst.id}",
            burst.label,
            burst.detected,
            f"A {burst.scope} burst: {counted(burst.observed, 'report')} "
            f"where {rounded(burst.expected)} were expected.",
        )
        for burst in visit.news.bursts(since=None, topic=topic or None, source=source or None, limit=_ENTRIES)
    ]
    return _feed(visit, "Bursts", entries, topic, source)


def _feed(visit: Visit, title: str, entries: list[_Entry], topic: str, source: str) -> Atom:
    request = visit.request
    return Atom(
        TEMPLATES.get_template("feed.xml").render(
            title=", ".join(filter(None, (title, topic, source))),
            urn=f"urn:newshive:{request.app.state.name}",
            path=address(request.url.path, topic=topic, source=source),
            site=str(request.base_url),
            updated=visit.news.overview().last or datetime.now(UTC),
            entries=entries,
        )
    )
