"""The calls about alert rules. Channels hold secrets and can reach any host, so only commands make them."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from newshive.alerting import Alert, Channel, Rule
from newshive.period import RECENT
from newshive.web.drafts import Drafted
from newshive.web.rest.answers import LARGEST_PAGE, Format, Since, record, table
from newshive.web.visit import Visiting

router = APIRouter(prefix="/api", tags=["alerts"])


@router.get("/rules", response_model=list[Rule])
def rules(visit: Visiting, request: Request, format: Format = "json") -> Response:
    """The alert rules."""
    return table(request, visit.news.alerts.rules(), format)


@router.post("/rules", response_model=Rule, status_code=201)
def add_rule(visit: Visiting, rule: Rule) -> Response:
    """It fires on what comes next."""
    return record(visit.news.alerts.add(rule), 201)


@router.delete("/rules/{id}", response_model=Rule)
def remove_rule(visit: Visiting, id: int) -> Response:
    """Its alerts that still wait go with it."""
    return record(visit.news.alerts.remove(id))


@router.get("/backtest", response_model=list[Alert])
def backtest(
    visit: Visiting, request: Request, rule: Drafted, since: Since = RECENT, format: Format = "json"
) -> Response:
    """What such a rule would have sent, oldest first. Nothing is sent."""
    return table(request, visit.news.alerts.backtest(rule, since=since), format)


@router.get("/channels", response_model=list[Channel])
def channels(visit: Visiting) -> Response:
    """Where alerts go, without the addresses."""
    return record(list(visit.news.alerts.channels()))


@router.get("/outbox", response_model=list[Alert])
def outbox(
    visit: Visiting,
    request: Request,
    unsent: bool = False,
    limit: Annotated[int, Query(ge=1, le=LARGEST_PAGE)] = 50,
    format: Format = "json",
) -> Response:
    """The alerts that wait, and then those given up or sent lately."""
    return table(request, visit.news.alerts.outbox(unsent=unsent, limit=limit), format)
