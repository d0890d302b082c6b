"""Gathers what the card of a burst shows."""

from contextlib import suppress
from dataclasses import dataclass

from newshive.errors import NotFoundError
from newshive.records import Article, Burst, Topic
from newshive.web.visit import Visit


@dataclass(frozen=True, slots=True)
class Card:
    burst: Burst
    first: Article
    topic: Topic | None
    """Of a local burst, with the words that it had that week."""


def card(visit: Visit, burst: Burst) -> Card:
    news, as_of, raised = visit.news, visit.as_of, burst.detected
    topics: list[Topic] = []
    with suppress(NotFoundError, OverflowError):  # A reorganisation may have left it empty.
        if raised and burst.topic and burst.scope == "local":
            topics = news.topics(topic=burst.topic, since="7d", until=raised, as_of=as_of, limit=1)
    return Card(burst, news.article(burst.articles[0], as_of=as_of), topics[0] if topics else None)
