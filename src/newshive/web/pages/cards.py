"""Gathers what the card of a burst shows."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from newshive.errors import NotFoundError
from newshive.records import Article, Burst, Topic
from newshive.web.visit import Visit

_BEFORE, _AFTER = timedelta(hours=6), timedelta(hours=18)


@dataclass(frozen=True, slots=True)
class Card:
    burst: Burst
    first: Article
    curve: tuple[int, ...]
    """Its story's reports around the time that it was raised."""
    topic: Topic | None
    """Of a local burst, with the words that it had that week."""


def card(visit: Visit, burst: Burst) -> Card:
    news, as_of, raised = visit.news, visit.as_of, burst.detected
    curve: tuple[int, ...] = ()
    topics: list[Topic] = []
    with suppress(NotFoundError, OverflowError):  # A reorganisation may have left either empty.
        if raised and burst.story:
            curve = news.activity(burst.story, raised - _BEFORE, raised + _AFTER, as_of=as_of)
        if raised and burst.topic and burst.scope == "local":
            topics = news.topics(topic=burst.topic, since="7d", until=raised, as_of=as_of, limit=1)
    return Card(burst, news.article(burst.articles[0], as_of=as_of), curve, topics[0] if topics else None)
