"""Alert rules, their backtests and what has been sent."""

from collections import Counter
from dataclasses import asdict

from fastapi import APIRouter, Response

from newshive.alerting import Alert, Rule
from newshive.errors import InputError, NotFoundError
from newshive.listing import Listing
from newshive.web.charts import Series
from newshive.web.drafts import Drafted
from newshive.web.visit import Visit, Visiting, see

router = APIRouter(prefix="/alerts")
_BARS = 31


@router.get("")
def alerts(visit: Visiting, draft: Drafted) -> Response:
    if not visit.request.query_params.keys() & {"on", "words", "topic", "story"}:
        return _page(visit, draft)
    try:
        would_send = visit.news.alerts.backtest(draft)
    except (InputError, NotFoundError) as error:
        return _page(visit, draft, tried=True, fault=str(error))
    return _page(visit, draft, tried=True, would_send=would_send, series=_spread(would_send))


@router.post("")
def add(visit: Visiting, draft: Drafted) -> Response:
    try:
        visit.news.alerts.add(draft)
    except (InputError, NotFoundError) as error:
        return _page(visit, draft, 400, fault=str(error))
    return see("/alerts")


@router.post("/{id}/remove")
def remove(visit: Visiting, id: int) -> Response:
    visit.news.alerts.remove(id)
    return see("/alerts")


def _page(visit: Visit, draft: Rule, status: int = 200, **context: object) -> Response:
    desk = visit.news.alerts
    return visit.page(
        "alerts",
        status,
        draft=draft,
        rules=desk.rules(),
        channels=desk.channels(),
        outbox=desk.outbox(limit=10),
        terms=lambda rule: asdict(rule) | {"id": None},
        **context,
    )


def _spread(alerts: Listing[Alert]) -> list[Series]:
    if not (alerts.since and alerts.until and alerts.since < alerts.until):
        return []
    first, length = alerts.since, alerts.until - alerts.since
    counts = Counter(min(_BARS - 1, max(0, int(_BARS * ((alert.time - first) / length)))) for alert in alerts)
    return [Series("Alerts", [counts[bar] for bar in range(_BARS)], 1)]
