"""Corrections take effect at once, last, and can be undone."""

import io
import json
import logging
import random
import shutil
from contextlib import suppress

import pytest
from conftest import invented_stream, outcome
from hypothesis import given
from hypothesis import strategies as st

from newshive import InputError, Newshive, NewshiveError, NotFoundError, Rule

ALL = {"since": None, "limit": None}


@pytest.fixture
def path(sample_db, tmp_path):
    return shutil.copy(sample_db, tmp_path / "newshive.db")


@pytest.fixture
def news(path):
    with Newshive(path) as opened:
        yield opened


def keys(news, story):
    return [article.key for article in news.articles(story=story)]


def state(news, **when):
    return news.articles(**when), *(ask(**ALL, **when) for ask in (news.stories, news.topics, news.bursts))


def test_a_name_replaces_the_headline(news):
    story, topic = news.stories()[0], news.topics()[0]
    news.corrections.rename(story.id, " Viaduct\ncrash ")
    made = news.corrections.rename(topic.id, "Port \x1b[2J strike")
    assert (news.stories()[0].title, news.story(story.id).name) == ("Viaduct crash", "Viaduct crash")
    assert (news.topics()[0].label, made.subject, made.id) == ("Port \ufffd[2J strike", topic.id, "c2")
    assert news.corrections.undo().id == "c2"
    assert news.topics()[0] == topic


def test_merged_stories_are_one_and_the_old_id_leads_there(news):
    large, small = news.stories()[0], news.stories()[4]
    made = news.corrections.merge(large.id, into=small.id)
    merged = news.story(large.id)
    assert (merged.id, merged.articles, merged.topic) == (
        small.id,
        large.articles + small.articles,
        small.topic,
    )
    assert news.stories()[0].id == small.id
    last = news.history(small.id)[-1]
    assert (last.kind, last.subject, last.other, last.correction) == ("merge", large.id, small.id, made.id)
    assert news.bursts(story=small.id)[-1].story == large.id


def test_merged_topics_are_one(news):
    first, second = news.topics(limit=2)
    news.corrections.merge([second.id], into=first.id)
    merged = news.topic(second.id)
    assert (merged.id, merged.stories) == (first.id, first.stories + second.stories)
    assert second.id not in {article.topic for article in news.articles()}


def test_articles_move_with_their_reprints(news):
    old, other = news.story(news.article("a1").story), news.stories()[0]
    made = news.corrections.move("a1")
    assert {"a1", "a3"} <= set(keys(news, made.subject))
    assert news.story(old.id).articles + news.story(made.subject).articles == old.articles
    assert (news.article("a3").topic, news.explain("a1").correction) == (old.topic, made.id)
    news.corrections.move(["a1"], to=other.id)
    assert news.story(made.subject).id == news.article("a3").story == other.id
    news.corrections.undo()
    news.corrections.undo()
    assert news.story(made.subject) == old


def test_a_move_is_not_undone_from_under_a_mute(news):
    made = news.corrections.move("a1")
    news.corrections.mute(made.subject)
    with pytest.raises(InputError, match="c2 is about the story that c1 began"):
        news.corrections.undo("c1")


@pytest.mark.parametrize("level", ["story", "topic"])
def test_what_is_muted_leaves_listings_and_alerts_but_not_search_or_export(news, level):
    burst, before = news.bursts(scope="local")[0], state(news)
    muted, anything = getattr(burst, level), Rule(on=("burst", "story", "article"))
    own = {burst.id, burst.story, *keys(news, burst.story)}
    assert own & {alert.subject for alert in news.alerts.backtest(anything)}
    news.corrections.mute(muted)
    listed = [
        *news.stories(**ALL),
        *news.topics(**ALL),
        *news.bursts(),
        *(g.story for g in news.growth("9d")),
    ]
    assert not {muted, burst.story, burst.id} & {each.id for each in listed}
    assert not own & {alert.subject for alert in news.alerts.backtest(anything)}
    assert burst.story in {article.story for article in news.search("Teskey")}
    news.export("stories", exported := io.BytesIO())
    assert burst.story in {
        row["id"] for row in map(json.loads, exported.getvalue().splitlines()) if row["muted"]
    }
    assert [each.subject for each in news.corrections.list()] == [muted]
    assert burst in news.bursts(muted=True)
    assert news.corrections.unmute(muted).undone
    assert state(news) == before


def test_new_articles_land_in_the_merged_story_while_another_holds_the_lock(tmp_path):
    def report(words, number):
        return {"title": words.format(number), "published": f"2031-03-10T10:{number}Z"}

    train, lynx = "Train derails on Corvath viaduct, {} hurt", "Lynx count in Tarn forest rises to {}"
    with Newshive(tmp_path / "news.db") as adding, Newshive(tmp_path / "news.db") as desk:
        adding.add([report(train, 10), report(lynx, 11)])
        assert len(adding.stories()) == 2
        desk.corrections.merge("s2", into="s1")
        assert len(adding.stories()) == 1
        adding.add([report(train, 20), report(lynx, 21)])
        assert keys(desk, "s1") == ["a1", "a2", "a3", "a4"]
        desk.corrections.undo()
        assert keys(adding, "s2") == ["a2", "a4"]


def test_they_outlast_reorganisation_and_restarts_and_change_no_decision(method, tmp_path, caplog):
    rows = invented_stream(1500)
    with Newshive(tmp_path / "news.db", method=method) as news:
        news.add(rows[:600])
        with Newshive(tmp_path / "plain.db", method=method) as plain:
            plain.add(rows[:600])
        first, second, third, fourth = news.stories(limit=4)
        together = keys(news, first.id)[:200:7] + keys(news, second.id)[:200:7]
        apart, named = keys(news, third.id)[:2], keys(news, fourth.id)
        news.corrections.merge(second.id, into=first.id)
        own = news.corrections.move(apart).subject
        news.corrections.rename(fourth.id, "Fourth")
        then = state(news)
    with (
        caplog.at_level(logging.INFO),
        Newshive(tmp_path / "news.db") as news,
        Newshive(tmp_path / "plain.db") as plain,
    ):
        news.add(rows)
        assert "Another version" not in caplog.text
        assert len({news.article(key).story for key in together}) == 1
        assert {news.article(key).story for key in apart} == {own}
        assert "Fourth" in {news.story(news.article(key).story).name for key in named}
        assert state(news, as_of=rows[599]["published"]) == then
        for _ in range(3):
            news.corrections.undo()
        plain.add(rows)
        assert outcome(news) == outcome(plain)


def test_the_past_does_not_know_them(news):
    before = state(news, as_of="2031-03-11")
    news.corrections.merge(news.stories()[0].id, into=news.stories()[1].id)
    news.corrections.mute(news.topics()[0].id)
    assert state(news, as_of="2031-03-11") == before
    assert news.corrections.list(as_of="2031-03-11") == []


def test_a_mark_knows_those_made_before_it_and_no_later_one(news):
    first, second, third = news.stories(limit=3)
    plain, last = state(news), news.overview().mark
    news.corrections.merge(first.id, into=second.id)
    then, mark = state(news), news.overview().mark
    news.corrections.mute(third.id)
    news.add({"title": "Lynx count in Tarn forest rises"})
    assert state(news, as_of=mark) == then != plain == state(news, as_of=last)
    assert news.overview(as_of=mark).mark == news.brief(as_of=mark).mark == mark
    assert news.growth(mark) == news.growth(last)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 7), st.integers(0, 7)), max_size=8))
def test_any_run_of_corrections_loses_no_article_and_no_id(sample_db, tmp_path_factory, steps):
    with Newshive(shutil.copy(sample_db, tmp_path_factory.mktemp("any"))) as news:
        before, fix = state(news), news.corrections
        stories, topics = [one.id for one in before[1][:8]], [one.id for one in before[2] * 8]
        for kind, one, other in steps:
            try:
                if kind < 2:
                    fix.merge((stories, topics)[kind][one], into=(stories, topics)[kind][other])
                elif kind == 2:
                    fix.move(keys(news, stories[one])[: 1 + 9 * other], to=stories[other])
                elif kind == 3:
                    stories[other] = fix.move(keys(news, stories[one])[:2]).subject
                elif kind == 4:
                    fix.undo(f"c{one}")
                else:
                    fix.rename(stories[one], "Named")
            except NewshiveError:
                assert kind != 5
        assert sum(story.articles for story in news.stories(**ALL)) == len(before[0])
        assert all(news.get(id).articles for id in {*stories, *topics})
        while fix.list():
            fix.undo()
        assert state(news) == before


@pytest.mark.parametrize("level", ["stories", "topics"])
@pytest.mark.parametrize("chained", [False, True])
def test_a_merge_is_undone_from_under_a_later_one(news, level, chained):
    large, middle, small = (news.get(one.id) for one in getattr(news, level)(limit=3))
    news.corrections.merge(large.id, into=small.id)
    news.corrections.merge(*((small.id, middle.id) if chained else (middle.id, small.id)))
    news.corrections.undo("c1")
    assert news.get(large.id) == large
    assert news.get(small.id).articles == news.get(middle.id).articles == middle.articles + small.articles
    news.export("bursts", exported := io.BytesIO())
    assert len(exported.getvalue().splitlines()) == len(news.bursts(**ALL))


def test_a_name_and_a_mute_stay_with_the_story_that_kept_its_id(news):
    large, small = (news.story(news.stories()[rank].id) for rank in (0, 4))
    news.corrections.merge(large.id, into=small.id)
    news.corrections.rename(small.id, "Polling")
    news.corrections.mute(small.id)
    news.corrections.undo("c1")
    assert news.story(large.id) == large
    assert (news.story(small.id).name, news.story(small.id).muted) == ("Polling", True)
    assert {each.subject for each in news.corrections.list()} == {small.id}


@pytest.mark.parametrize("seed", range(12))
def test_undoing_some_is_never_having_made_them(sample_db, tmp_path, seed):
    chance = random.Random(seed)
    with (
        Newshive(shutil.copy(sample_db, tmp_path / "undone.db")) as news,
        Newshive(shutil.copy(sample_db, tmp_path / "never.db")) as never,
    ):
        stories, topics = ([one.id for one in ask(limit=6)] for ask in (news.stories, news.topics))
        held = {story: keys(news, story) for story in stories}
        made = {}
        for _ in range(8):
            (one, other), (source, target) = (
                chance.sample(ids, 2) for ids in (chance.choice([stories, stories, topics]), stories)
            )
            some = held[source][: chance.choice([1, 5, 999])]
            step = chance.choice(
                [("merge", one, other)] * 3
                + [("move", some, target), ("move", some[:2]), ("rename", one, other), ("mute", one)]
            )
            with suppress(InputError):
                made[getattr(news.corrections, step[0])(*step[1:]).id] = step
        for id in chance.sample(list(made), len(made) // 2):
            news.corrections.undo(id)
            del made[id]
        for kind, *arguments in made.values():
            with suppress(InputError):  # It would change nothing.
                getattr(never.corrections, kind)(*arguments)

        def shape(desk):
            # The id of a story that a move began tells how many corrections came before it.
            first = {}
            placed = [(first.setdefault(one.story, one.key), one.topic) for one in desk.articles()]
            named = [desk.get(id) for id in stories + topics]
            return placed, [(first.get(one.id, one.id), one.name, one.muted) for one in named]

        assert shape(news) == shape(never)


@pytest.mark.parametrize(
    ("name", "arguments", "error", "message"),
    [
        ("rename", ("s1", "  "), InputError, "needs from 1 to 200"),
        ("rename", ("a1", "Name"), InputError, "neither a story nor a topic"),
        ("merge", ("s1", "s1"), InputError, "one story already"),
        ("merge", ("t1", "s1"), NotFoundError, "t1 is not a story"),
        ("move", ([],), InputError, "Name the articles"),
        ("move", ("a1", "s1"), InputError, "nothing to move"),
        ("move", ("a9999", "s1"), NotFoundError, "no article a9999"),
        ("unmute", ("s1",), InputError, "not muted"),
        ("undo", (), NotFoundError, "no correction to undo"),
        ("undo", ("c7",), NotFoundError, "no correction c7"),
    ],
)
def test_a_bad_correction_names_its_cause_and_logs_nothing(news, name, arguments, error, message):
    with pytest.raises(error, match=message):
        getattr(news.corrections, name)(*arguments)
    assert news.corrections.list(undone=True) == []


def test_the_commands(cli, news):
    first, second = news.stories(limit=2)
    assert "c1: Merged" in cli("merge", second.id, first.id).stdout
    cli("rename", second.id, "Viaduct", "crash")
    own = json.loads(cli("move", "a1", "--to", "new", "--json").stdout)["subject"]
    cli("mute", own)
    assert "Muted" in cli("show", own).stdout
    cli("mute", own, "--off")
    assert "Undid c1" in cli("undo", "c1").stdout
    assert "undone" in cli("corrections", "--all").stdout
    assert [each["kind"] for each in json.loads(cli("corrections", "--json").stdout)] == ["move", "rename"]
    assert "Viaduct crash" in {news.story(each.id).title for each in (first, second)}
