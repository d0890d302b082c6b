"""The front page: what is bursting, what is new, and the leading topics."""

from datetime import timedelta
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Form, Response

from newshive import ids
from newshive.moments import to_datetime
from newshive.records import Burst, Overview, Topic
from newshive.web.health import all_failing, unattended, version_of
from newshive.web.pages.browsing import usual_period
from newshive.web.pages.cards import card
from newshive.web.pages.followed_news import news_of
from newshive.web.pages.following import crowded_out, followed
from newshive.web.pages.last_visit import Look, Looks
from newshive.web.visit import Visit, Visiting, see

router = APIRouter()
_BURSTS, _MOST_A_DAY = 9, 40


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
    stream = news.overview(as_of=visit.as_of) if visit.as_of else present
    seen = looks.before.mark if returning else _a_day_before(visit, stream)
    bursts = _bursts(visit, since)
    in_rules = [id for rule in news.alerts.rules() if (id := rule.story or rule.topic)]
    following = followed(visit, *in_rules)
    response = visit.page(
        "front",
        **state,
        since=since,
        present=present,
        stream=stream,
        cards=[card(visit, burst) for burst in bursts[:3]],
        other_bursts=bursts[3:],
        landmarks=news.bursts(since=None, largest=True, limit=12),
        following=[news_of(visit, group, since, seen) for group in following],
        followed_topics=[group.id for group in following if isinstance(group, Topic)],
        crowded_out=len(crowded_out(visit, *in_rules)),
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


def _a_day_before(visit: Visit, stream: Overview) -> str:
    """The key of the last article that arrived before the stream's last 24 hours."""
    then = stream.last and visit.news.overview(as_of=stream.last - timedelta(days=1, seconds=1))
    return ids.article_key(then.articles if then else 0)


def _bursts(visit: Visit, since: str) -> list[Burst]:
    """The largest and the latest of those going on, whatever the period, and then the period's largest."""
    largest = partial(visit.news.bursts, largest=True, as_of=visit.as_of)
    today = largest(since="24h", limit=_MOST_A_DAY)  # None goes on for longer.
    ongoing = [burst for burst in today if burst.ongoing]
    latest = sorted(ongoing, key=lambda burst: ids.number(burst.id, "burst"))[-2:]
    others = today if since == "24h" else largest(since=since, limit=_BURSTS)
    chosen = list(dict.fromkeys([*ongoing[:5], *latest, *others, *ongoing]))[:_BURSTS]
    return sorted(chosen, key=lambda burst: (not burst.ongoing, -burst.reports))
