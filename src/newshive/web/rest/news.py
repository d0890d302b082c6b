"""The calls that read the news."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from newshive.listing import Listing
from newshive.period import RECENT
from newshive.profiles import StoryProfile, TopicProfile
from newshive.records import Article, Burst, Change, Explanation, Growth, Overview, Scope, Story, Topic
from newshive.swarming import HiveView, Node
from newshive.web.rest.answers import (
    LARGEST_PAGE,
    AsOf,
    Filters,
    Format,
    Muted,
    Pager,
    Since,
    record,
    table,
)
from newshive.web.visit import Visiting

router = APIRouter(prefix="/api", tags=["news"])


@router.get("/overview", response_model=Overview)
def overview(visit: Visiting, as_of: AsOf = None) -> Response:
    """The size and span of the stream, and a mark that names this point in it."""
    return record(visit.news.overview(as_of=as_of))


@router.get("/stories", response_model=list[Story])
def stories(
    visit: Visiting, filters: Filters, pager: Pager, since: Since = RECENT, muted: Muted = False
) -> Response:
    """The stories with the most independent reports."""
    return pager.answer(visit.news.stories, since=since, muted=muted, **filters)


@router.get("/stories/{id}", response_model=Story)
def story(visit: Visiting, id: str, as_of: AsOf = None) -> Response:
    """A merged story's id leads to its successor."""
    return record(visit.news.story(id, as_of=as_of))


@router.get("/stories/{id}/profile", response_model=StoryProfile)
def story_profile(visit: Visiting, id: str, as_of: AsOf = None) -> Response:
    """Its lead, coverage curve, outlets, reprints, names and places."""
    return record(visit.news.story_profile(id, as_of=as_of))


@router.get("/topics", response_model=list[Topic])
def topics(
    visit: Visiting, filters: Filters, pager: Pager, since: Since = RECENT, muted: Muted = False
) -> Response:
    """The topics with the most independent reports."""
    return pager.answer(visit.news.topics, since=since, muted=muted, **filters)


@router.get("/topics/{id}", response_model=Topic)
def topic(visit: Visiting, id: str, as_of: AsOf = None) -> Response:
    """A merged topic's id leads to its successor."""
    return record(visit.news.topic(id, as_of=as_of))


@router.get("/topics/{id}/profile", response_model=TopicProfile)
def topic_profile(visit: Visiting, id: str, since: Since = "all", as_of: AsOf = None) -> Response:
    """Its stories over time, its key turns and related topics."""
    return record(visit.news.topic_profile(id, since=since, as_of=as_of))


@router.get("/history/{id}", response_model=list[Change])
def history(visit: Visiting, id: str, as_of: AsOf = None) -> Response:
    """The merges and splits that made a story or topic, oldest first."""
    return record(list(visit.news.history(id, as_of=as_of)))


@router.get("/bursts", response_model=list[Burst])
def bursts(
    visit: Visiting,
    filters: Filters,
    pager: Pager,
    since: Since = RECENT,
    story: str | None = None,
    scope: Scope | None = None,
    largest: bool = False,
    muted: Muted = False,
) -> Response:
    """The newest bursts or, with `largest`, those that drew the most reports."""
    return pager.answer(
        visit.news.bursts,
        since=since,
        story=story,
        scope=scope,
        largest=largest,
        muted=muted,
        **filters,
    )


@router.get("/bursts/{id}", response_model=Burst)
def burst(visit: Visiting, id: str, as_of: AsOf = None) -> Response:
    """One burst, with the keys of the articles that raised it."""
    return record(visit.news.burst(id, as_of=as_of))


@router.get("/growth", response_model=list[Growth])
def growth(
    visit: Visiting,
    pager: Pager,
    since: Annotated[str, Query(description="A time, a span such as 24h, or an overview's mark.")] = "24h",
    only: Literal["new", "grown"] | None = None,
    topic: str | None = None,
    source: str | None = None,
    as_of: AsOf = None,
) -> Response:
    """The stories that have gained the most reports."""
    return pager.answer(visit.news.growth, since, only=only, topic=topic, source=source, as_of=as_of)


@router.get("/search", response_model=list[Article])
def search(
    visit: Visiting,
    q: Annotated[str, Query(description='All must occur. Also: "a phrase", prefix*, -not, this OR that.')],
    filters: Filters,
    pager: Pager,
    since: Since = "all",
) -> Response:
    """The newest articles with these words."""
    return pager.answer(visit.news.search, q, since=since, **filters)


@router.get("/articles", response_model=list[Article])
def articles(
    visit: Visiting, filters: Filters, pager: Pager, since: Since = "all", story: str | None = None
) -> Response:
    """Articles in the order in which they were added."""
    return pager.answer(visit.news.articles, since=since, story=story, **filters)


@router.get("/articles/{key}", response_model=Article)
def article(visit: Visiting, key: str, as_of: AsOf = None) -> Response:
    """One article, with its text."""
    return record(visit.news.article(key, as_of=as_of))


@router.get("/articles/{key}/explanation", response_model=Explanation)
def explanation(visit: Visiting, key: str, as_of: AsOf = None) -> Response:
    """Why an article is in its story."""
    return record(visit.news.explain(key, as_of=as_of))


@router.get("/hive", response_model=HiveView)
def hive(
    visit: Visiting,
    since: Since = RECENT,
    topic: str | None = None,
    limit: Annotated[int, Query(ge=1, le=LARGEST_PAGE, description="The most nodes.")] = 300,
) -> Response:
    """The graph of the leading stories' articles and words, and what the agents have been doing."""
    return record(visit.news.hive(since=since, topic=topic, limit=limit))


@router.get("/hive/nodes", response_model=list[Node])
def hive_nodes(visit: Visiting, request: Request, since: Since = RECENT, format: Format = "json") -> Response:
    """That graph's nodes as a table."""
    return table(request, Listing(Node, visit.news.hive(since=since).nodes), format)
