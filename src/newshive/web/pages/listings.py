"""The pages that list stories, topics, bursts, growth and what a search finds."""

from datetime import time
from typing import Literal

from fastapi import APIRouter, Response

from newshive.errors import InputError, NotFoundError
from newshive.period import RECENT
from newshive.records import Scope
from newshive.web.pages.browsing import Offset, Paged, paged, usual_period
from newshive.web.pages.cards import card
from newshive.web.visit import Visit, Visiting

router = APIRouter()


@router.get("/stories")
def stories(
    visit: Visiting, since: str = "", topic: str = "", source: str = "", offset: Offset = 0
) -> Response:
    return _groups(visit, "stories", since, topic, source, offset)


@router.get("/topics")
def topics(visit: Visiting, since: str = "", source: str = "", offset: Offset = 0) -> Response:
    return _groups(visit, "topics", since, "", source, offset)


def _groups(visit: Visit, kind: str, since: str, topic: str, source: str, offset: int) -> Response:
    since = since or usual_period(visit.news.overview())
    filters = {"topic": topic or None, "source": source or None}
    return visit.page(
        "groups",
        kind=kind,
        since=since,
        filters=filters,
        topic=topic and visit.news.topic(topic, as_of=visit.as_of),
        page=paged(visit, offset, getattr(visit.news, kind), since=since, **filters),
    )


@router.get("/bursts")
def bursts(
    visit: Visiting, since: str = RECENT, scope: Literal[Scope, ""] = "", topic: str = "", offset: Offset = 0
) -> Response:
    filters = {"scope": scope or None, "topic": topic or None}
    page = paged(visit, offset, visit.news.bursts, since=since, **filters)
    return visit.page(
        "bursts", since=since, filters=filters, page=page, cards=[card(visit, burst) for burst in page.rows]
    )


@router.get("/growth")
def growth(
    visit: Visiting,
    since: str = "24h",
    only: Literal["new", "grown", ""] = "",
    topic: str = "",
    offset: Offset = 0,
) -> Response:
    page = paged(visit, offset, visit.news.growth, since, only=only or None, topic=topic or None)
    within = visit.news.topic(topic, as_of=visit.as_of) if topic else None
    return visit.page("growth", since=since, only=only, topic=within, page=page)


@router.get("/search")
def search(
    visit: Visiting,
    q: str = "",
    since: str = "",
    until: str = "",
    topic: str = "",
    source: str = "",
    offset: Offset = 0,
) -> Response:
    filters = {
        "since": visit.in_utc(since),
        "until": visit.in_utc(until, time.max),
        "topic": topic or None,
        "source": source.strip() or None,
    }
    page, fault, within = Paged([], None, None), None, None
    try:
        within = visit.news.topic(topic, as_of=visit.as_of) if topic else None
        if q.strip():
            page = paged(visit, offset, visit.news.search, q, **filters)
    except (InputError, NotFoundError) as error:
        fault = str(error)
    # The filter offers the topics of what was found.
    found_in = list(dict.fromkeys(article.topic for article in page.rows if article.topic))[:6]
    topics = [within] if within else [visit.news.topic(id, as_of=visit.as_of) for id in found_in]
    return visit.page("search", q=q, filters=filters, page=page, fault=fault, topics=topics, within=within)


@router.get("/articles")
def articles(visit: Visiting, story: str, source: str = "", offset: Offset = 0) -> Response:
    filters = {"story": story, "source": source or None}
    page = paged(visit, offset, visit.news.articles, **filters)
    return visit.page(
        "articles", story=visit.news.story(story, as_of=visit.as_of), filters=filters, page=page
    )
