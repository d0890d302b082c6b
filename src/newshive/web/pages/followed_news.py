"""Gathers what the front page shows of a followed topic or story."""

from collections.abc import Sequence
from dataclasses import dataclass

from newshive import ids
from newshive.records import Article, Burst, Growth, Story, Topic
from newshive.web.visit import Visit


@dataclass(frozen=True, slots=True)
class News:
    """What has happened in a followed topic or story."""

    group: Story | Topic
    bursts: Sequence[Burst]
    growth: Sequence[Growth] = ()
    """Of a topic's stories."""
    arrivals: Sequence[Article] = ()
    """A story's new articles without the reprints, the latest first."""


def news_of(visit: Visit, group: Story | Topic, since: str, seen: str) -> News:
    """`since` is the period of the bursts. `seen` is the key of the last article that is not news."""
    news, as_of = visit.news, visit.as_of
    if isinstance(group, Topic):
        bursts = news.bursts(since=since, topic=group.id, as_of=as_of, limit=2)
        return News(group, bursts, growth=news.growth(seen, topic=group.id, as_of=as_of, limit=3))
    bursts = news.bursts(since=since, story=group.id, as_of=as_of, limit=2)
    return News(group, bursts, arrivals=_arrivals(visit, group, seen))


def _arrivals(visit: Visit, story: Story, seen: str) -> list[Article]:
    """Like a topic's growth, it goes by arrival and not by date."""
    found, last = visit.news.articles(story=story.id, as_of=visit.as_of), ids.number(seen, "article")
    return [one for one in reversed(found) if ids.number(one.key, "article") > last and not one.reprint_of]
