"""backup, prune and rebuild."""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest
from alert_support import webhook
from conftest import invented_stream, outcome, write_lines
from test_watch import NOW, TITLE, Desk
from web_support import item, rss, until

from newshive import BusyError, InputError, Newshive, Rule, StoreError
from newshive.moments import DAY, HOUR


def with_texts(rows):
    return [row | {"text": f"{row['title']} marker{row['id'][2:]}x. " * 60} for row in rows]


def sound(path):
    with closing(sqlite3.connect(path)) as sql:
        sql.execute("INSERT INTO search (search) VALUES ('integrity-check')")
        return sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_backup_beside_a_running_watch_is_whole_private_and_can_carry_on(cli, serve, tmp_path):
    desk, site = Desk(tmp_path / "newshive.db"), serve({"/feed": rss(item("/a", TITLE, NOW))})
    with desk.news:
        desk.add(f"{site.url}/feed", pages=False)
        desk.news.alerts.connect("hook", webhook(serve).url)
        stop = desk.start()
        until(lambda: setattr(desk, "now", desk.now + 5) or desk.news.articles())
        for _ in range(2):
            cli("backup", "copy.db")
        stop()
    assert (tmp_path / "copy.db").stat().st_mode == desk.path.stat().st_mode
    assert sound(tmp_path / "copy.db")
    site.routes["/feed"] = rss(item("/a", TITLE, NOW), item("/b", "Ferries to be sold", NOW))
    with Newshive(tmp_path / "copy.db") as copy:
        assert (copy.watch(once=True, delay=0, clock=lambda: desk.now).articles, len(copy.articles())) == (
            1,
            2,
        )


def test_a_backup_overwrites_only_an_idle_database(sample_news, sample_db, tmp_path):
    (tmp_path / "notes.txt").write_text("Mine")
    with Newshive(tmp_path / "other.db") as other:
        other.sources()
        for path in (
            tmp_path / "notes.txt",
            tmp_path / "other.db",
            sample_db,
            tmp_path,
            tmp_path / "no" / "x",
        ):
            with pytest.raises(InputError):
                sample_news.backup(path)
    assert (tmp_path / "notes.txt").read_text() == "Mine"


def test_a_backup_replaces_only_an_earlier_one_of_the_same_database(tmp_path, sample):
    live, copy = tmp_path / "live.db", tmp_path / "copy.db"
    with Newshive(live) as news:
        news.add(sample[:5])
        news.backup(copy)
        news.add(sample[5:9])
        news.backup(copy)
    with Newshive(copy) as restored, pytest.raises(InputError, match="no earlier backup"):
        restored.backup(live)
    with Newshive() as stranger:
        stranger.add(sample[9:30])
        with pytest.raises(InputError, match="no earlier backup"):
            stranger.backup(copy)
    for path in (live, copy):
        with Newshive(path) as news:
            assert news.overview().articles == 9


def test_pruning_drops_text_and_space_and_changes_nothing_else(tmp_path, method, caplog):
    caplog.set_level("INFO")
    rows = with_texts(invented_stream(500, per_day=50))
    rows[0]["title"] = ""
    with Newshive(tmp_path / "news.db", method=method) as news:
        news.add(rows[:400])
        before, stories = outcome(news), news.stories(limit=None)
        assert news.search("marker7x")
        news.backup(tmp_path / "whole.db")
        pruned = news.prune("2031-01-12")
        assert (pruned.articles, news.prune("2031-01-12").articles) == (300, 0)
        assert pruned.freed > sum(len(row["text"]) for row in rows[:300]) / 2
        assert [len(news.search(word)) for word in ("marker7x", "marker307x")] == [0, 1]
        assert "a8" in [found.key for found in news.search(rows[7]["title"])]
        assert news.stories(limit=None) == stories
        assert [replace(one, text="") for one in news.articles()] == [
            replace(one, text="") for one in before[0]
        ]
    assert sound(tmp_path / "news.db")
    with Newshive(tmp_path / "news.db") as news, Newshive(tmp_path / "whole.db") as whole:
        assert news.add(rows).articles == whole.add(rows).articles == 100
        if method != "hive":  # Its agents read old articles again.
            assert news.articles(offset=300) == whole.articles(offset=300)
    assert "Another version" not in caplog.text


def test_pruning_beside_a_writer_spares_what_a_replay_needs(tmp_path):
    rows = with_texts(invented_stream(200))
    with Newshive(tmp_path / "news.db") as writer, Newshive(tmp_path / "news.db") as other:
        writer.add(rows[:100])
        writer.prune("1000d")
        writer.add(rows[100:])
        pruned = other.prune("0m")
        assert (pruned.articles, pruned.shared) == (100, True)
        with pytest.raises(BusyError):
            other.rebuild()


def test_pruning_reaches_revisions_and_links_and_doubles_nothing(serve, tmp_path, monkeypatch):
    monkeypatch.setattr("newshive.store.pruning._LISTED", 1)
    desk, site = Desk(tmp_path / "news.db"), serve({"/feed": rss()})
    desk.add(f"{site.url}/feed", pages=False)
    for summary in ("Firstword here.", "Secondword here."):
        site.routes["/feed"] = rss(item("/a", TITLE, NOW, summary))
        desk.round(HOUR)
        assert desk.news.search(summary)
    site.routes["/feed"] = rss(item("/b", "Ferries to be sold", NOW + 9 * DAY, "Kept."))
    desk.round(9 * DAY)
    with desk.news:
        pruned = desk.news.prune("7d")
        assert (pruned.articles, pruned.links, desk.shown("text")) == (1, 1, [("",), ("Kept.",)])
        assert not desk.news.search("secondword")
    assert sound(desk.path)
    assert b"word here" not in desk.path.read_bytes()
    site.routes["/feed"] = rss(item("/a", TITLE, NOW, "Secondword here."))
    assert desk.round(HOUR).articles == 0


def test_a_rebuild_equals_a_fresh_run_and_goes_on_like_one(tmp_path, sample, method):
    first = "containers" if method == "adaptive" else "hive" if method == "containers" else "adaptive"
    with Newshive(tmp_path / "news.db", method=first) as news, Newshive(method=method) as fresh:
        for one in (news, fresh):
            one.add(sample[:120])
        news.rebuild(method)
        assert (outcome(news), news.overview()) == (outcome(fresh), fresh.overview())
        fresh.add(sample)
        news.add(sample)
        assert len(news.articles()) == len(sample)
        assert method == "hive" or outcome(news) == outcome(fresh)


def test_a_rebuild_keeps_sources_and_rules_and_sends_nothing(serve, tmp_path, sample):
    hook = webhook(serve)
    with Newshive(tmp_path / "news.db") as news:
        news.add(sample)
        news.add_sources(starter=True)
        news.alerts.connect("hook", hook.url)
        news.alerts.add(Rule(on=("burst", "story", "article")))
        old = [news.alerts.follow(story.id).story for story in news.stories(limit=4)]
        sources, followed = news.sources(), [news.articles(story=story) for story in old]
        news._courier.clock = news.overview().last.timestamp
        news.rebuild("hive")
        homes = [Counter(filter(None, (news.article(one.key).story for one in some))) for some in followed]
        new = [rule.story for rule in news.alerts.rules()[1:]]
        assert new != old
        assert [held[story] for held, story in zip(homes, new, strict=True)] == [
            max(held.values()) for held in homes
        ]
        assert (news.sources(), news.alerts.send(), hook.tried) == (sources, [], [])


def test_a_rebuild_takes_another_number_of_bursts(tmp_path, sample_news, sample):
    sample_news.backup(tmp_path / "news.db")
    with Newshive(tmp_path / "news.db", bursts_per_day=1) as news, Newshive(bursts_per_day=1) as fresh:
        news.rebuild()
        fresh.add(sample)
        assert (outcome(news), news.overview()) == (outcome(fresh), fresh.overview())
        assert news.overview() != sample_news.overview()


def test_a_method_that_is_refused_leaves_the_lock_and_can_be_rebuilt_to(tmp_path, sample_news, sample):
    sample_news.backup(path := tmp_path / "news.db")
    with Newshive(path, method="containers") as news:
        with pytest.raises(StoreError, match="rebuild"):
            news.add(sample)
        with Newshive(path) as other:
            other.add(sample)
        assert news.overview().method == "adaptive"
        news.rebuild()
        assert news.overview().method == "containers"
    with pytest.raises(InputError, match="not a method"):
        Newshive(method=dict)


def test_a_rebuild_keeps_corrections(sample):
    with Newshive() as news:
        news.add(sample)
        crash, strike = news.search("derailment")[0], news.search("picket")[0]
        news.corrections.rename(crash.story, "The crash")
        news.corrections.move(strike.key, crash.story)
        news.rebuild("containers")
        assert news.story(news.article(strike.key).story).title == "The crash"
        assert len(news.corrections.list()) == 2


def test_readers_see_the_old_stories_during_a_rebuild_and_a_stop_keeps_them(tmp_path, sample):
    with Newshive(tmp_path / "news.db") as news, Newshive(tmp_path / "news.db") as reader:
        news.add(sample[:100])
        before = outcome(news)

        def stop(progress):
            assert outcome(reader) == before
            raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            news.rebuild("containers", on_progress=stop)
        assert (outcome(news), news.overview().method) == (before, "adaptive")
        assert news.add(sample).articles == len(sample) - 100


def test_the_commands(cli, tmp_path, sample):
    cli("run", write_lines(tmp_path / "news.jsonl", sample))
    assert "is not a time" in cli("prune", "--older-than", "old", status=1).stderr
    assert "MB smaller" in cli("prune", "--older-than", "3d").stderr
    said = cli("rebuild", "--method", "containers", "--window", 50).stderr
    assert "headlines alone" in said
    assert "by the containers method" in said
    assert json.loads(cli("stories", "--json").stdout)
