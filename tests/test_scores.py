"""Floors under the figures in docs/accuracy.md. They need the evaluation data."""

import json
import re
from collections import Counter

import pytest

from newshive import Newshive
from newshive.evaluation.measures import bcubed

FLOORS = {
    "stories/feeds": 0.83,
    "stories/headlines": 0.86,
    "stories/incidents": 0.835,
    "stories/lookalikes": 0.89,
    "stories/roundups": 0.90,
    "stories/syndicated": 0.82,
    "stories/vietnamese": 0.91,
    "topics/chinese": 0.97,
    "topics/threads": 0.86,
}


def organised(data, name):
    with Newshive() as news:
        news.add_files(data / f"{name}.jsonl.gz")
        return news.articles()


@pytest.mark.parametrize("name", FLOORS)
def test_the_score_stays_above_its_floor(data, name):
    articles = organised(data, name)
    found = [(each.story if name.startswith("stories") else each.topic) or each.key for each in articles]
    if name == "stories/headlines":  # Its labels restart each day.
        found = list(zip(found, [each.published for each in articles], strict=True))
    assert bcubed([each.extra["gold"] for each in articles], found).f1 >= FLOORS[name]


def test_function_words_do_not_make_one_topic_of_another_language(data):
    sizes = Counter(each.topic or each.key for each in organised(data, "stories/vietnamese"))
    assert max(sizes.values()) < sizes.total() / 3


@pytest.mark.parametrize(
    ("month", "subjects"),
    [("2014-10", ["Ebola", "Islamic State", "Hong Kong"]), ("2011-03", ["Japan", "Libya"])],
)
def test_a_month_of_wire_has_its_subjects_and_events(data, month, subjects):
    events = json.loads((data / f"bursts/wire-{month}.events.json").read_bytes())
    with Newshive() as news:
        news.add_files(data / f"bursts/wire-{month}.jsonl.gz")
        topics, stories, bursts = news.topics(limit=8), news.stories(), news.bursts(limit=None)
        cited = [{news.article(key).id for key in burst.articles} for burst in bursts]
    for subject in subjects:
        (topic,) = (each for each in topics if subject in each.words[0])
        assert topic.stories > 50
    assert stories[0].reports < 80
    assert not [story.title for story in stories if re.match(r"REG-|BRIEF-|TABLE-|IIROC", story.title)]
    caught = [any(2 * len(ids & set(event["articles"])) >= len(ids) for ids in cited) for event in events]
    assert sum(caught) >= 0.6 * len(events)
    assert len(bursts) <= 12 * 31
