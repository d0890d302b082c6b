"""The graph of articles and story words, and the agents' work."""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal

from fastapi import APIRouter, Response

from newshive.swarming import Graph, Turn
from newshive.web import honeycomb
from newshive.web.charts import Series
from newshive.web.pages.browsing import usual_period
from newshive.web.visit import Visiting

router = APIRouter()
_NODES = 210
_BARS = 60
_AGES = 5


@router.get("/hive")
def hive(visit: Visiting, since: str = "", colour: Literal["story", "age"] = "story") -> Response:
    stream = visit.news.overview()
    since = since or usual_period(stream)
    view = visit.news.hive(since=since, limit=_NODES)
    stories = visit.news.stories(since=since, limit=len({node.story for node in view.nodes}))
    dates = [node.published for node in view.nodes if node.published]
    return visit.page(
        "hive",
        since=since,
        colour=colour,
        method=stream.method,
        view=view,
        comb=honeycomb.lay_out(view, {story.id: story.title for story in stories}),
        ages=_ages(view),
        dates=(min(dates), max(dates)) if dates else None,
        tasks=_tasks(view.turns),
    )


def _ages(graph: Graph) -> dict[str, int]:
    """From 1 for the oldest fifth of the articles to 5 for the newest."""
    dated = sorted((node.published, node.id) for node in graph.nodes if node.published)
    return {id: 1 + _AGES * rank // len(dated) for rank, (_, id) in enumerate(dated)}


def _tasks(turns: Sequence[Turn]) -> list[Series]:
    size = len(turns) // _BARS + 1
    spans = [turns[start : start + size] for start in range(0, len(turns), size)]
    return [
        Series(
            task.title(), [round(fmean(getattr(turn, task) for turn in span), 1) for span in spans], colour
        )
        for task, colour in (("foraging", 1), ("dancing", 2), ("observing", 0))
    ]
