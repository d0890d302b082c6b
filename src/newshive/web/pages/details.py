"""The pages of one story, topic, burst or article."""

from typing import Any

from fastapi import APIRouter, Response

from newshive.profiles import Layer
from newshive.reasons import reasons
from newshive.records import Story
from newshive.web.charts import Series
from newshive.web.health import version_of
from newshive.web.pages.cards import card
from newshive.web.pages.following import followed
from newshive.web.visit import Visit, Visiting, path_of, see

router = APIRouter()


@router.get("/stories/{id}")
def story(visit: Visiting, id: str) -> Response:
    news, as_of = visit.news, visit.as_of
    profile = news.story_profile(id, as_of=as_of)
    story = profile.story
    if story.id != id:
        return see(path_of(story.id), as_of=as_of)
    others = [articles - reports for articles, reports in zip(profile.articles, profile.reports, strict=True)]
    series = [Series("Independent reports", profile.reports, 1), Series("Reprints and routine", others, 0)]
    return visit.page(
        "story",
        group=story,
        profile=profile,
        series=series if any(others) else series[:1],
        topic=story.topic and news.topic(story.topic, as_of=as_of),
        bursts=news.bursts(story=id, since=None, as_of=as_of, limit=10),
        neighbours=_neighbours(visit, story),
        **_shared(visit, id),
    )


@router.get("/topics/{id}")
def topic(visit: Visiting, id: str, since: str = "31d") -> Response:
    news, as_of = visit.news, visit.as_of
    topic = news.topic(id, as_of=as_of)
    if topic.id != id:
        return see(path_of(topic.id), as_of=as_of)
    profile = news.topic_profile(id, since=since, as_of=as_of)

    def series(colour: int, layer: Layer) -> Series:
        if not layer.story:
            return Series("Other stories", layer.reports, 0)
        return Series(layer.story.title, layer.reports, colour % 8 + 1, visit.about(layer.story.id))

    return visit.page(
        "topic",
        group=topic,
        since=since,
        profile=profile,
        series=[series(*each) for each in enumerate(profile.layers)],
        cards=[card(visit, burst) for burst in profile.bursts[:3]],
        stories=news.stories(topic=id, since=since, as_of=as_of, limit=10),
        neighbours=[(each.topic.id, each.topic.label) for each in profile.related],
        **_shared(visit, id),
    )


@router.get("/bursts/{id}")
def burst(visit: Visiting, id: str) -> Response:
    burst = visit.news.burst(id, as_of=visit.as_of)
    articles = [visit.news.article(key, as_of=visit.as_of) for key in burst.articles[:100]]
    return visit.page("burst", burst=burst, articles=articles)


@router.get("/articles/{key}")
def article(visit: Visiting, key: str) -> Response:
    news, as_of = visit.news, visit.as_of
    article = news.article(key, as_of=as_of)
    story = news.story(article.story, as_of=as_of) if article.story else None
    return visit.page(
        "article",
        article=article,
        story=story,
        reasons=reasons(news, article, as_of),
        neighbours=_neighbours(visit, story) if story else [],
    )


def _shared(visit: Visit, id: str) -> dict[str, Any]:
    news, done = visit.news, visit.request.query_params.get("done")
    return {
        "history": news.history(id, as_of=visit.as_of),
        "followed": followed(visit),
        "version": version_of(news),
        "just_done": [each for each in news.corrections.list(undone=True) if each.id == done] if done else [],
    }


def _neighbours(visit: Visit, story: Story) -> list[tuple[str, str]]:
    """The stories that a correction offers: the leading ones of its topic, or else of its last day."""
    if visit.as_of:
        return []
    if story.topic:
        near = visit.news.stories(topic=story.topic, since=None, limit=9)
    else:
        near = visit.news.stories(since="24h", until=story.last, limit=9)
    return [(other.id, other.title) for other in near if other.id != story.id]
