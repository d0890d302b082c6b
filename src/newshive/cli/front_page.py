"""What is shown once articles have been added: the leading topics, stories and bursts."""

from pathlib import Path

from newshive import Newshive
from newshive.cli import options
from newshive.cli.terminal import say
from newshive.period import RECENT
from newshive.wording import LEARNING

_FEW_ARTICLES = 2000
"""So few are shown whole, however long they span."""


def front_page(news: Newshive, db: Path) -> None:
    from newshive.cli import tables

    stream = news.overview()
    if not stream.articles:
        return
    since = RECENT if stream.articles > _FEW_ARTICLES else None
    topics, bursts = news.topics(since=since, limit=8), news.bursts(since=since, largest=True, limit=8)
    if topics:
        tables.heading("Topics and their leading stories", topics)
        tables.topics((topic, news.stories(since=since, topic=topic.id, limit=3)) for topic in topics)
    elif stories := news.stories(since=since, limit=8):
        tables.heading("Stories", stories)
        tables.stories(stories)
    if bursts:
        tables.heading("The largest bursts")
        tables.bursts(bursts)
    elif earlier := news.bursts(since=None, largest=True, limit=8):
        tables.heading("The largest bursts, all of them earlier")
        tables.bursts(earlier)
    elif stream.last is None:
        say("\nWith no dates there are no bursts. If a column holds them, use --date-column and a new --db.")
    elif stream.learning:
        say(f"\n{LEARNING}")
    if stream.first and topics.since and stream.first < topics.since:
        say(
            f"\nThese are the stream's last 31 days. It begins on {stream.first.date()}; listings take --all."
        )
    command = f"newshive show {topics[0].id if topics else 'a1'}{options.db_option(db)}"
    say(f"\nNext: {command}    Also: serve, topics, stories, bursts, search, export", "dim")
