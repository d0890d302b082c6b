"""The five promises, for every method that makes them."""

import sqlite3
import subprocess
import time
from contextlib import closing
from datetime import timedelta
from functools import cache
from itertools import pairwise

import pytest
from conftest import NEWSHIVE, START, invented_stream, outcome, write_lines
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from newshive import Newshive
from newshive.methods import METHODS
from newshive.pipeline import writer

STREAM = invented_stream(2500)

# The hive regroups its whole graph, and so makes only the first promise and the third.
online = pytest.mark.parametrize("method", [name for name in METHODS if name != "hive"])


@cache
def unbroken(method):
    with Newshive(method=method) as news:
        news.add(STREAM)
        return outcome(news)


def test_every_row_is_stored_or_reported(method, tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_text(
        '{"title": "Ferry sinks"}\n{"title": broken\n{"url": "https://a.example"}\n{"title": "?!"}\n'
    )
    with Newshive(method=method) as news:
        added = news.add_files(path)
        assert [article.title for article in news.articles()] == ["Ferry sinks", "?!"]
    assert [(problem.line, problem.skipped) for problem in added.problems] == [(2, True), (3, True)]


def test_feeding_a_file_twice_changes_nothing(method, tmp_path):
    path = write_lines(tmp_path / "rows.jsonl", STREAM)
    with Newshive(method=method) as news:
        news.add_files(path)
        again = news.add_files(path)
        assert (again.articles, again.duplicates) == (0, len(STREAM))
        assert outcome(news) == unbroken(method)


def test_files_that_both_number_from_one_lose_nothing(method, tmp_path):
    first = write_lines(tmp_path / "a.jsonl", [{"id": 1, "title": "Ferry sinks"}])
    second = write_lines(tmp_path / "b.jsonl", [{"id": 1, "title": "Bank fails"}])
    with Newshive(method=method) as news:
        news.add_files(first, second)
        assert [(article.key, article.id) for article in news.articles()] == [("a1", "1"), ("a2", "1")]


@online
@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    cuts=st.dictionaries(
        st.integers(1, len(STREAM) - 1) | st.sampled_from([1023, 1024, 1025]),
        st.booleans(),
        min_size=1,
        max_size=5,
    ),
    snapshot_after=st.sampled_from([0, 700, 10**9]),
)
def test_where_the_stream_is_cut_changes_nothing(
    method, tmp_path_factory, monkeypatch, caplog, cuts, snapshot_after
):
    monkeypatch.setattr(writer, "_SNAPSHOT_AFTER_CALL", snapshot_after)
    caplog.set_level("INFO", "newshive")
    path = tmp_path_factory.mktemp("cut") / "news.db"
    news = Newshive(path, method=method)
    for start, stop in pairwise([0, *sorted(cuts), len(STREAM)]):
        news.add(STREAM[start:stop])
        if cuts.get(stop):
            news.close()
            news = Newshive(path)
    with news:
        articles, bursts = outcome(news)
    assert (articles, bursts) == unbroken(method)
    assert bursts
    assert "Another version" not in caplog.text


@online
def test_one_at_a_time_is_the_same_as_all_at_once(method):
    with Newshive(method=method) as news:
        for row in STREAM:
            news.add(row)
        assert outcome(news) == unbroken(method)


@online
def test_nothing_looks_ahead(method):
    with Newshive(method=method) as news:
        news.add(STREAM[:1500])
        early = news.bursts(since=None, limit=None)
    assert early
    assert early == unbroken(method)[1][-len(early) :]


@online
def test_a_killed_run_ends_as_an_unbroken_one(method, tmp_path, cli):
    rows = invented_stream(40_000, per_day=2000)
    path, db = write_lines(tmp_path / "rows.jsonl", rows), tmp_path / "killed.db"
    with Newshive(db) as reader:
        stored = 0
        for _ in range(2):
            run = subprocess.Popen(
                [*NEWSHIVE, "run", path, "--db", db, "--method", method], stderr=subprocess.DEVNULL
            )
            while reader.overview().articles == stored and run.poll() is None:
                time.sleep(0.005)
            run.kill()
            run.wait()
            earlier, stored = stored, reader.overview().articles
            assert earlier < stored < len(rows)
        cli("run", path, "--db", db)
        with Newshive(method=method) as whole, closing(sqlite3.connect(db)) as sql:
            whole.add(rows)
            assert outcome(reader) == outcome(whole)
            assert sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_run_sorts_by_time_and_python_keeps_arrival_order(method, tmp_path):
    rows = STREAM[:50][::-1]
    with Newshive(method=method) as sorting, Newshive(method=method) as arriving:
        sorting.add_files(write_lines(tmp_path / "rows.jsonl", rows))
        arriving.add(rows)
        assert [article.id for article in sorting.articles()] == [row["id"] for row in STREAM[:50]]
        assert [article.id for article in arriving.articles()] == [row["id"] for row in rows]


def test_every_id_ever_given_leads_to_a_group_with_articles(method):
    with Newshive(method=method) as news:
        given_out = set()
        step = 250 if method == "hive" else 10
        for start in range(0, len(STREAM), step):
            for article in map(news.article, news.add(STREAM[start : start + step]).keys):
                given_out |= {article.story, article.topic} - {None}
        successors = {old: news.get(old) for old in given_out}
        assert all(group.articles for group in successors.values())
        merged = [old for old, group in successors.items() if group.id != old]
        assert merged
        for old in merged:
            assert old in [change.subject for change in news.history(old) if change.kind == "merge"]


@online
def test_the_working_set_does_not_grow(method, monkeypatch, tmp_path):
    monkeypatch.setattr(writer, "_SNAPSHOT_AFTER_CALL", 0)
    rows, sizes = invented_stream(60_000, per_day=300), []
    with Newshive(tmp_path / "news.db", method=method) as news:
        for start in range(0, len(rows), 20_000):
            news.add(rows[start : start + 20_000])
            sizes.append(sum(array.nbytes for array in news._intake.writer()._engine.state.values()))
        assert len(set(sizes)) == 1
        assert news.story(news.article("a100").story).articles


@pytest.mark.parametrize("bad", [None, "not a date", "1901-05-05", "2031-02-15T00:00Z", "2999-01-01"])
@online
def test_a_bad_date_harms_one_article(method, bad):
    stray = {"id": "stray", "title": "Zookeeper finds lost umbrella", "published": bad}
    with Newshive(method=method) as news, Newshive(method=method) as control:
        news.add([*STREAM[:1200], stray, *STREAM[1200:]])
        control.add([*STREAM[:1200], stray | {"published": STREAM[1199]["published"]}, *STREAM[1200:]])
        assert news.overview() == control.overview()
        assert [article.story for article in news.articles()] == [
            article.story for article in control.articles()
        ]
        assert [burst.articles for burst in news.bursts(limit=None)] == [
            burst.articles for burst in control.bursts(limit=None)
        ]


@online
def test_late_articles_are_grouped_but_never_alert_or_rewind(method):
    late = [
        row | {"published": (START - timedelta(days=40, minutes=-number)).isoformat()}
        for number, row in enumerate(invented_stream(600, seed=1))
    ]
    with Newshive(method=method) as news:
        news.add(STREAM)
        end = news.overview().last
        added = news.add(late)
        assert (added.late, added.bursts, news.overview().last) == (len(late), [], end)
        waiting = [key for key in added.keys if not news.article(key).story]
        assert len(waiting) < len(late) / 2
        assert all(news.explain(key).how == "waiting" for key in waiting)


@online
def test_a_database_from_another_version_keeps_its_stories_and_goes_on(method, tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "_SNAPSHOT_AFTER_CALL", 0)
    path = tmp_path / "news.db"
    with Newshive(path, method=method) as news:
        news.add(STREAM[:2000])
        before = [article for article in news.articles() if article.story]
    with closing(sqlite3.connect(path)) as sql, sql:
        sql.execute("UPDATE meta SET value = 'older' WHERE name = 'snapshot_version'")
    with Newshive(path) as news:
        added = news.add(STREAM[2000:2040])
        old_stories = {news.story(article.story).id for article in before}
        continuing = [key for key in added.keys if news.article(key).story in old_stories]
        assert len(continuing) >= 15
        kept = [news.story(article.story).id == news.article(article.key).story for article in before]
        assert sum(kept) >= 0.8 * len(kept)


@pytest.mark.parametrize(
    "dates", [["2041-01-09"] * 20, ["2031-02-20"] * 6, ["2031-01-12T23:00Z", "2099-01-01"]]
)
def test_bad_dates_in_a_row_do_not_bear_each_other_out(dates):
    rows = invented_stream(7000, per_day=1000)
    strays = [{"id": f"stray {n}", "title": "?", "published": date} for n, date in enumerate(dates)]
    with Newshive() as news:
        news.add([*rows[:6000], *strays])
        assert news.overview().last < START + timedelta(days=7)
        assert news.add(rows[6000:]).late == 0


def test_the_clock_follows_a_real_jump():
    later = [
        row | {"published": row["published"].replace("2031", "2035")} for row in invented_stream(2500, seed=1)
    ]
    with Newshive() as news:
        news.add(STREAM)
        assert news.add(later).bursts
        assert news.overview().last.year == 2035
