"""The news as it was known at a moment is what a database that was fed only up to then shows."""

import json
from dataclasses import asdict
from datetime import timedelta

import pytest
from conftest import START, invented_stream

from newshive import InputError, Newshive, NotFoundError
from newshive.store import revisions


def everything(news, word, **when):
    whole = {"since": None, "limit": None, **when}
    stories, topics, articles = news.stories(**whole), news.topics(**whole), news.articles(**when)
    return {
        "overview": news.overview(**when),
        "articles": articles,
        "stories": stories,
        "topics": topics,
        # As dicts, since records do not compare a burst's peak, end and reports.
        "bursts": [asdict(burst) for burst in news.bursts(**whole, largest=True)],
        "recent": news.stories(since="24h", **when),
        "growth": news.growth("24h", **when),
        "inside": [news.stories(topic=topic.id, **whole) for topic in topics[:5]],
        "bursts inside": [news.bursts(topic=topic.id, **whole) for topic in topics[:5]],
        "history": [news.history(group.id, **when) for group in [*stories[:10], *topics[:10]]],
        "why": [news.explain(article.key, **when) for article in articles[-3:]],
        "search": news.search(word, **whole),
    }


def test_it_equals_a_database_that_was_fed_only_up_to_then(method):
    rows, counts = invented_stream(1500), (3, 350, 700, 1100, 1500)
    word = rows[0]["title"].split()[0]
    with Newshive(method=method) as whole, Newshive(method=method) as partial:
        # The hive regroups when a call ends, so what it knew depends on where the calls ended.
        for count in counts if method == "hive" else counts[-1:]:
            whole.add(rows[:count])
        regrouped = False
        for count in counts:
            partial.add(rows[:count])
            then = everything(partial, word)
            assert everything(whole, word, as_of=rows[count - 1]["published"]) == then
            assert whole.articles(as_of=then["overview"].mark) == then["articles"]
            regrouped |= whole.articles(limit=count) != then["articles"]
        assert regrouped


def test_a_burst_and_a_phase_are_as_they_stood_while_the_event_went_on(sample, sample_news):
    raised_by = max(int(key[1:]) for key in sample_news.bursts()[-1].articles)
    courses = set()
    with Newshive() as partial:
        for count in (20, raised_by, raised_by + 6, len(sample)):
            partial.add(sample[:count])
            then = everything(partial, "train")
            assert everything(sample_news, "train", as_of=f"a{count}") == then
            courses |= {(one["reports"], one["end"]) for one in then["bursts"] if one["id"] == "b1"}
    assert len(courses) > 1


def test_an_article_after_a_lull_is_not_known_early(sample_news, sample):
    for hours in range(0, 170, 7):
        moment = sample_news.overview().first + timedelta(hours=hours)
        known = sample_news.articles(as_of=moment)
        assert len(known) == len(sample_news.articles(until=moment))


def test_what_came_later_is_not_found(sample_news):
    for later in (sample_news.bursts()[0].id, sample_news.articles()[-1].key, sample_news.bursts()[0].story):
        with pytest.raises(NotFoundError, match="at that time"):
            sample_news.get(later, as_of="a20")
    assert sample_news.stories(as_of="2020-01-01") == sample_news.search("strike", as_of="2020-01-01") == []
    with pytest.raises(InputError, match="not a time"):
        sample_news.topics(as_of="teatime")
    with pytest.raises(NotFoundError, match="no article a9999"):
        sample_news.topics(as_of="a9999")


def test_a_revision_is_not_known_before_it_was_made():
    with Newshive() as news:
        news.add({"title": "Ferry sinks", "published": START})
        assert news.search("sinks")
        with news._db.writing():
            revisions.revise(news._db, 1, {"title": "Ferry runs aground"}, int(START.timestamp()) + 600)
        early, late = START + timedelta(minutes=5), START + timedelta(minutes=10)
        assert [news.story("s1", as_of=at).title for at in (early, late)] == [
            "Ferry sinks",
            "Ferry runs aground",
        ]
        assert [len(news.search("sinks", as_of=at)) for at in (early, late)] == [1, 0]
        assert [len(news.search("aground", as_of=at)) for at in (early, late)] == [0, 1]


@pytest.mark.parametrize("listing", ["stories", "topics", "bursts", "articles"])
def test_pages_make_up_the_listing(sample_news, listing):
    ask = getattr(sample_news, listing)
    assert ask(limit=1) + ask(limit=2, offset=1) + ask(limit=None, offset=3) == ask(limit=None)
    with pytest.raises(InputError, match="offset"):
        ask(offset=-1)


def test_growth_tells_the_new_from_the_grown_and_counts_late_arrivals():
    def reports(words, *numbers, day):
        return [{"title": words.format(n), "published": f"2031-03-{day}T10:{n}Z"} for n in numbers]

    with Newshive() as news:
        news.add(reports("Train derails on Corvath viaduct, {} hurt", 12, 30, day=10))
        news.add(reports("Lynx count in Tarn forest rises to {}", 11, day=10))
        mark = news.overview().mark
        assert news.growth(mark) == []
        news.add(reports("Train derails on Corvath viaduct, {} hurt", 41, day="09"))
        news.add(reports("Harbour strike shuts Kessmouth, {} ships wait", 20, 35, day=11))
        found = [
            (each.story.title[:5], each.story.reports, each.gained, each.new) for each in news.growth(mark)
        ]
        assert found == [("Harbo", 2, 2, True), ("Train", 3, 1, False)]
        assert news.growth(mark, only="new") + news.growth(mark, only="grown") == news.growth(mark)


def test_the_commands_take_as_of(cli, sample_db, sample_news):
    then = ["--as-of", "2031-03-10T18:00", "--db", sample_db]
    listed = json.loads(cli("stories", "--json", "--offset", 1, *then).stdout)
    expected = sample_news.stories(as_of="2031-03-10T18:00", offset=1)
    assert [(each["id"], each["articles"]) for each in listed] == [(s.id, s.articles) for s in expected]
    assert "2031-03-11" not in cli("show", expected[0].topic, *then).stdout + cli("bursts", *then).stdout
