"""Times the Python API's queries on a large database that keeps growing.

    uv run python benchmarks/queries.py DATA/speed/headlines.jsonl.gz

The file's last articles are held back, and a second connection adds a few before every call, so that no call
finds the database as the last one left it. The times are the asking thread's CPU time, in milliseconds.
"""

import gzip
import json
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from newshive import InputError, Newshive

ROUNDS, ADDED, HELD_BACK, CORRECTIONS = 20, 5, 6000, 60


def calls(news: Newshive, as_of: datetime | None) -> dict[str, Callable[[], object]]:
    """Stories and topics are the largest of the whole stream."""
    when = {"as_of": as_of}
    topic, story = news.topics(since=None, limit=1, **when)[0], news.stories(since=None, limit=1, **when)[0]

    def front_page() -> None:
        news.bursts(limit=6, **when)
        for leading in news.topics(limit=10, **when):
            news.stories(topic=leading.id, limit=4, **when)

    return {
        "topics()": lambda: news.topics(**when),
        "stories()": lambda: news.stories(**when),
        "bursts()": lambda: news.bursts(**when),
        "growth('24h')": lambda: news.growth("24h", **when),
        "topic(id)": lambda: news.topic(topic.id, **when),
        "story(id)": lambda: news.story(story.id, **when),
        "topic_profile(id)": lambda: news.topic_profile(topic.id, **when),
        "story_profile(id)": lambda: news.story_profile(story.id, **when),
        "search(word)": lambda: news.search(topic.words[0], **when),
        "brief()": lambda: news.brief(**when),
        "6 bursts, 10 topics with 4 stories each": front_page,
    }


def correct(news: Newshive) -> None:
    stories = iter(news.stories(since=None, limit=2 * CORRECTIONS))
    for _ in range(CORRECTIONS // 4):
        with suppress(InputError):
            news.corrections.merge(next(stories).id, into=next(stories).id)
            news.corrections.rename(next(stories).id, "A name")
            news.corrections.move(one.key for one in news.articles(story=next(stories).id, limit=5))
            news.corrections.mute(next(stories).id)


def main(file: str) -> None:
    rows = [json.loads(line) for line in gzip.decompress(Path(file).read_bytes()).splitlines()]
    chance, table = random.Random(0), dict[str, list[str]]()
    with tempfile.TemporaryDirectory() as folder:
        path, waiting = Path(folder, "news.db"), rows[-HELD_BACK:]
        with Newshive(path) as adding, Newshive(path) as news:
            adding.add(rows[:-HELD_BACK])
            del rows  # or Python would look through them for garbage while a call is timed
            news.search("index")
            stream = news.overview()
            for column in ("now", "as of", "corrected"):
                if column == "corrected":
                    correct(news)
                spent: dict[str, list[float]] = {}
                for _ in range(ROUNDS):
                    past = stream.last - chance.random() * (stream.last - stream.first - timedelta(days=2))
                    for name, call in calls(news, past if column == "as of" else None).items():
                        adding.add([waiting.pop(0) for _ in range(ADDED)])
                        began = time.thread_time()
                        call()
                        spent.setdefault(name, []).append(1000 * (time.thread_time() - began))
                for name, times in spent.items():
                    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
                    table.setdefault(name, []).append(f"{statistics.median(times):.0f} / {slow:.0f}")
    print(f"| Median / 95th percentile | Now | `as_of` | Now, with {CORRECTIONS} corrections |")
    print("|---|---|---|---|")
    for name, cells in table.items():
        print(f"| {name if ' ' in name else f'`{name}`'} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
