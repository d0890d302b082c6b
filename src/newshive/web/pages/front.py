"""The front page: what is bursting, what is new, and the leading topics."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Response

from newshive import ids
from newshive.moments import to_datetime
from newshive.web.health import all_failing, unattended, version_of
from newshive.web.pages.browsing import usual_period
from newshive.web.pages.cards import card
from newshive.web.pages.following import followed
from newshive.web.pages.last_visit import Look, Looks
from newshive.web.visit import Visiting, see

router = APIRouter()


@router.get("/")
def front(visit: Visiting, since: str = "") -> Response:
    news = visit.news
    version, present, sources = version_of(news), news.overview(), news.sources()
    state: dict[str, Any] = {
        "version": version,
        "sources": sources,
        "all_failing": all_failing(sources),
        "unattended": unattended(sources),
    }
    if not present.articles:
        return visit.page("welcome", **state)
    since = since or usual_period(present)
    period: dict[str, Any] = {"since": since, "as_of": visit.as_of}
    looks = Looks.of(visit, present)
    returning = bool(looks.before.time) and not visit.as_of
    grown_since = looks.before.mark if returning else "24h"
    latest_and_largest = dict.fromkeys(
        [*news.bursts(**period, limit=6), *news.bursts(**period, largest=True, limit=6)]
    )
    bursts = sorted(latest_and_largest, key=lambda burst: (bool(burst.end), -burst.reports))
    in_rules = [id for rule in news.alerts.rules() if (id := rule.story or rule.topic)]
    response = visit.page(
        "front",
        **state,
        since=since,
        present=present,
        stream=news.overview(as_of=visit.as_of) if visit.as_of else present,
        cards=[card(visit, burst) for burst in bursts[:3]],
        other_bursts=bursts[3:9],
        landmarks=news.bursts(since=None, largest=True, limit=12),
        following=[
            (group, news.bursts(**period, **_within(group.id), limit=2))
            for group in followed(visit, *in_rules)
        ],
        topics=[
            (topic, news.stories(**period, topic=topic.id, limit=3))
            for topic in news.topics(**period, limit=6)
        ],
        stories=news.stories(**period, limit=6),
        looked=to_datetime(looks.before.time) if returning else None,
        mark=looks.latest.mark,
        grown_since=grown_since,
        growth=news.growth(grown_since, as_of=visit.as_of, limit=5 if returning else 3),
    )
    # An open page asks in the background, and the reader has not seen that answer.
    if not visit.as_of and "x-unseen" not in visit.request.headers:
        looks.keep(visit, response)
    return response


@router.post("/seen")
def mark_seen(visit: Visiting, mark: Annotated[str, Form(pattern="^a[0-9]{1,18}$")]) -> Response:
    """Up to the mark that the page showed, since more may have arrived while it was read."""
    seen, response = Look.now(mark), see("/")
    Looks(seen, seen).keep(visit, response)
    return response


def _within(id: str) -> dict[str, Any]:
    return {ids.parse(id)[0]: id}
