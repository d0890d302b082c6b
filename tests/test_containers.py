"""The containers method as a user meets it."""

import json
import random
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest
from conftest import START, invented_stream, invented_word, outcome, write_lines
from hypothesis import given, settings
from hypothesis import strategies as st

from newshive import Containers, InputError, Newshive, StoreError
from newshive.pipeline import writer

SMALL = Containers(topics=2, stories=2, window=40, global_sigma=10, local_sigma=8, local_delta=0.4)


class Desk:
    """Writes articles a minute apart. Each has words of its subject, and words of one event in it."""

    def __init__(self, event_words=(4, 5)):
        self._event_words = event_words
        self._chance, self._words, self._written = random.Random(1), {}, 0

    def _some(self, name, count, of):
        if name not in self._words:
            self._words[name] = [invented_word(self._chance) for _ in range(of)]
        return self._chance.sample(self._words[name], count)

    def write(self, count, *events):
        rows = []
        for number in range(count):
            event = events[number % len(events)]
            words = self._some(event.split()[0], 7, 8) + self._some(event, *self._event_words)
            self._written += 1
            published = (START + timedelta(minutes=self._written)).isoformat()
            rows.append({"title": " ".join(words), "published": published, "event": event})
        return rows

    def opening(self):
        return self.write(40, "quake toll", "war talks", "quake aid", "war siege")


@pytest.fixture
def desk():
    return Desk()


@pytest.fixture
def news(desk):
    with Newshive(method=SMALL) as news:
        assert news.add(desk.opening()).bursts == []
        yield news


def groups(news, level, event):
    return {getattr(each, level) for each in news.articles() if each.extra["event"].startswith(event)}


def test_the_first_window_becomes_topics_with_stories_inside(news):
    assert [len(groups(news, "topic", subject)) for subject in ("quake", "war", "")] == [1, 1, 2]
    events = ("quake toll", "quake aid", "war talks", "war siege", "")
    assert [len(groups(news, "story", event)) for event in events] == [1, 1, 1, 1, 4]


def test_a_new_subject_waits_and_then_bursts_globally(news, desk):
    (war,) = groups(news, "topic", "war")
    news.add(desk.write(40, "war talks", "war siege"))
    waiting = news.add(desk.write(9, "cricket final"))
    assert (groups(news, "story", "cricket"), waiting.bursts) == ({None}, [])
    last = news.add(desk.write(1, "cricket final"))
    (burst,) = last.bursts
    assert (burst.scope, list(burst.articles)) == ("global", waiting.keys + last.keys)
    assert groups(news, "topic", "cricket") == {burst.topic}
    assert groups(news, "topic", "war") == {war}
    # The quake has left the window. It keeps its articles and its id, which the new subject does not take.
    (quake,) = groups(news, "topic", "quake")
    assert len({war, quake, burst.topic}) == 3


def test_a_new_turn_bursts_locally_and_leaves_other_topics_alone(news, desk):
    (quake,), war_stories = groups(news, "topic", "quake"), groups(news, "story", "war")
    added = news.add(desk.write(8, "quake reactor"))
    (burst,) = added.bursts
    assert (burst.scope, burst.topic, list(burst.articles)) == ("local", quake, added.keys)
    assert groups(news, "story", "quake reactor") == {burst.story}
    assert (groups(news, "topic", "quake"), groups(news, "story", "war")) == ({quake}, war_stories)


@pytest.mark.parametrize(
    ("change", "event", "needed"),
    [({"global_sigma": 0.3}, "cricket final", 12), ({"local_sigma": 0.3}, "quake reactor", 7)],
)
def test_sigma_may_be_a_share(desk, change, event, needed):
    with Newshive(method=replace(SMALL, **change)) as news:
        news.add(desk.opening())
        assert news.add(desk.write(needed - 1, event)).bursts == []
        assert [burst.observed for burst in news.add(desk.write(1, event)).bursts] == [needed]


def test_auto_finds_how_many_topics_and_stories_there_are():
    desk = Desk(event_words=(9, 12))  # With few ways to word an event, each wording is a cluster of its own.
    events = [f"{subject} {turn}" for subject in ("quake", "war", "vote") for turn in ("first", "second")]
    with Newshive(method=Containers(topics="auto", stories="auto", window=60)) as news:
        news.add(desk.write(60, *events[::2]))
        assert len(groups(news, "topic", "")) == 3
    with Newshive(method=Containers(topics=3, stories="auto", window=60)) as news:
        news.add(desk.write(60, *events))
        assert [len(groups(news, "story", event)) for event in [*events, ""]] == [1] * 6 + [6]


@pytest.mark.parametrize("count", [1, 2, 7, 50])
def test_an_input_shorter_than_the_window_gives_a_result(desk, count):
    with Newshive(method="containers") as news:
        assert news.add(desk.write(count, "quake toll", "war talks")).bursts == []
        assert sum(story.articles for story in news.stories(limit=None)) >= 0.8 * count


def test_a_waiting_article_and_its_reprint_are_explained_and_move_together(news, desk):
    (row,) = desk.write(1, "cricket final")
    original, reprint, empty = news.add([row, row | {"source": "Copier"}, {"title": "?!"}]).keys
    assert [news.explain(key).how for key in (original, reprint, empty)] == ["waiting", "waiting", "no words"]
    (burst,) = news.add(desk.write(9, "cricket final")).bursts
    assert reprint not in burst.articles
    (later,) = news.add(row | {"source": "Latecomer"}).keys
    assert news.article(original).story == news.article(reprint).story == news.article(later).story
    why = news.explain(original)
    assert (why.how, why.placed_in, why.routine) == ("reorganised", None, False)
    assert news.story(burst.story).reports == 10


def test_late_articles_are_reorganised_but_raise_no_burst(news, desk):
    late = [row | {"published": "2030-01-01"} for row in desk.write(10, "cricket final")]
    assert news.add(late + desk.write(4, "war talks")).bursts == []
    assert None not in groups(news, "story", "cricket")


@pytest.mark.parametrize("bad", [None, "1901-05-05", "2999-01-01"])
def test_a_burst_outlives_the_bad_date_of_the_article_that_set_it_off(news, desk, bad):
    *sound, last = desk.write(10, "cricket final")
    added = news.add([*sound, last | {"published": bad}])
    assert added.bursts == []
    (burst,) = news.add(desk.write(1, "war talks")).bursts
    assert list(burst.articles) == added.keys[:-1]


def test_a_burst_cites_nothing_published_after_it(news, desk):
    rows = desk.write(10, "cricket final")
    rows[3]["published"] = (START + timedelta(hours=20)).isoformat()
    (burst,) = news.add(rows).bursts
    assert burst.observed == 9
    assert all(news.article(key).published <= burst.detected for key in burst.articles)


def test_another_version_rebuilds_the_labels_and_the_containers(desk, tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "_SNAPSHOT_AFTER_CALL", 0)
    path = tmp_path / "news.db"
    before = desk.opening() + desk.write(3, "cricket final") + desk.write(2, "quake reactor")
    after = desk.write(4, "war talks") + desk.write(6, "quake reactor") + desk.write(7, "cricket final")
    with Newshive(path, method=SMALL) as news:
        news.add(before)
    with closing(sqlite3.connect(path)) as sql, sql:
        sql.execute("UPDATE meta SET value = 'older' WHERE name = 'snapshot_version'")
    with Newshive(path) as news, Newshive(method=SMALL) as control:
        assert [(burst.scope, burst.observed) for burst in news.add(after).bursts] == [
            ("local", 8),
            ("global", 10),
        ]
        control.add(before + after)
        assert news.articles() == control.articles()


counts = st.integers(1, 6) | st.just("auto")
sigmas = st.integers(2, 30) | st.sampled_from([0.1, 0.9])
deltas = st.sampled_from([0, 0.15, 0.3, 1])


@settings(max_examples=15)
@given(
    method=st.builds(
        Containers,
        topics=counts,
        stories=st.integers(1, 4),
        global_delta=deltas,
        local_delta=deltas,
        global_sigma=sigmas,
        local_sigma=sigmas,
        window=st.integers(2, 80),
        fuzzifier=st.sampled_from([1.001, 1.1, 2]),
    ),
    cut=st.integers(1, 299),
)
def test_any_settings_keep_the_store_sound(tmp_path_factory, method, cut):
    rows, path = invented_stream(300), tmp_path_factory.mktemp("sound") / "news.db"
    with pytest.MonkeyPatch.context() as patch, Newshive(path, method=method) as news:
        patch.setattr(writer, "_SNAPSHOT_AFTER_CALL", 0)
        news.add(rows[:cut])
    with Newshive(path) as news, Newshive(method=method) as whole, closing(sqlite3.connect(path)) as sql:
        news.add(rows[cut:])
        whole.add(rows)
        assert outcome(news) == outcome(whole)
        articles = {article.key: article for article in news.articles()}
        for article in articles.values():
            assert article.story == articles[article.reprint_of or article.key].story
            assert bool(article.story) == bool(article.topic)
        # Every id that was given out holds articles, or else was merged, once, into one that was given out.
        for letter, level, kind, given_out in (("s", "story", 0, "subject"), ("t", "topic", 1, "other")):
            (last,) = sql.execute(f"SELECT max({given_out}) FROM changes WHERE kind = 2").fetchone()
            merged = sql.execute("SELECT ? || subject FROM changes WHERE kind = ?", (letter, kind))
            held = {getattr(article, level) for article in articles.values()} - {None}
            every = Counter(f"{letter}{number}" for number in range(1, last + 1))
            assert Counter([*held, *(old for (old,) in merged)]) == every


@pytest.mark.parametrize(
    "wrong",
    [
        {"topics": 0},
        {"topics": True},
        {"stories": "many"},
        {"global_delta": 1.5},
        {"local_delta": float("nan")},
        {"global_sigma": 1},
        {"local_sigma": 2.5},
        {"window": 10**9},
        {"fuzzifier": 1},
    ],
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(InputError, match=rf"\({next(iter(wrong))}\) cannot be .* Give "):
        Containers(**wrong)


def test_a_database_keeps_its_settings(desk, tmp_path):
    path = tmp_path / "news.db"
    with Newshive(path, method=SMALL) as news:
        news.add(desk.opening())
    with Newshive(path, method=Containers()) as news, pytest.raises(StoreError, match="--window 40"):
        news.add(desk.write(1, "war talks"))
    with Newshive(path, method="containers") as news:
        assert news.add(desk.write(10, "cricket final")).bursts


def test_the_command_line_takes_the_settings_and_shows_what_waits(cli, desk, tmp_path):
    path = write_lines(tmp_path / "rows.jsonl", desk.opening() + desk.write(13, "cricket final"))
    cli("run", path, "--method", "containers", "--topics", "auto", "--window", 40, "--global-sigma", 0.5)
    assert "waits in a container" in cli("show", "a53").stdout
    last = json.loads(cli("export", "articles").stdout.splitlines()[-1])
    assert (last["story"], last["topic"]) == (None, None)
    assert "only --method containers takes --window" in cli("run", path, "--window", 40, status=2).stderr
    assert "--topics" in cli("run", path, "--method", "containers", "--topics", "few", status=1).stderr


def test_the_default_method_does_not_load_this_one():
    program = """import sys, newshive, newshive.cli
assert not {"numpy", "numba", "scipy", "sklearn"} & set(sys.modules)
newshive.Newshive().add({"title": "Ferry sinks"})
print([name for name in sys.modules if name.startswith("newshive.organise.containers")])"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
