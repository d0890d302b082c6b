import gzip
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from conftest import invented_stream, outcome

from newshive import BusyError, Newshive, StoreError
from newshive.pipeline import writer
from newshive.store import schema


def run_sql(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as sql:
        return [sql.execute(statement).fetchall() for statement in statements][-1]


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "news.db"
    with Newshive(path) as news:
        news.add({"title": "Ferry sinks off Kessmouth"})
    return path


def test_a_new_file_is_stamped_and_in_wal_mode(path):
    assert run_sql(path, "PRAGMA application_id") == [(schema.APPLICATION_ID,)]
    assert run_sql(path, "PRAGMA user_version") == [(len(schema.MIGRATIONS),)]
    assert run_sql(path, "PRAGMA journal_mode") == [("wal",)]


@pytest.mark.parametrize("statement", ["CREATE TABLE notes (text)", "PRAGMA application_id = 7"])
def test_someone_elses_database_is_refused_untouched(tmp_path, statement):
    other = tmp_path / "other.db"
    run_sql(other, statement)
    before = other.read_bytes()
    with pytest.raises(StoreError, match="another program's"):
        Newshive(other)
    assert (other.read_bytes(), list(tmp_path.iterdir())) == (before, [other])


def test_a_newer_schema_is_refused_untouched(path):
    run_sql(path, "PRAGMA user_version = 999")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer newshive"):
        Newshive(path)
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    other = tmp_path / "news.csv"
    other.write_text("title\nFerry sinks\n" * 20)
    with pytest.raises(StoreError, match="not a newshive database"):
        Newshive(other)
    assert other.read_text() == "title\nFerry sinks\n" * 20


def test_a_migration_applies_whole_or_not_at_all(path, monkeypatch):
    released = schema.MIGRATIONS
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, "CREATE TABLE added (x);\nSELECT broken;\n"])
    with pytest.raises(StoreError, match="broken"):
        Newshive(path)
    assert run_sql(path, "SELECT name FROM sqlite_master WHERE name = 'added'") == []

    monkeypatch.setattr(schema, "MIGRATIONS", [*released, "CREATE TABLE added (x);\n"])
    with Newshive(path) as news:
        assert news.overview().articles == 1
    assert run_sql(path, "SELECT * FROM added", "PRAGMA user_version") == [(len(released) + 1,)]


def test_many_may_create_one_file_at_once(tmp_path):
    def count(_):
        with Newshive(tmp_path / "news.db") as news:
            return news.overview().articles

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(count, range(6))) == [0] * 6


def test_a_second_organiser_is_refused_until_the_first_closes(path):
    with Newshive(path) as second:
        with Newshive(path) as first:
            first.add({"title": "Bank fails"})
            with pytest.raises(BusyError, match="Another newshive"):
                second.add({"title": "Dam bursts"})
        assert second.add({"title": "Dam bursts"}).keys == ["a3"]


def test_readers_never_wait_for_a_writer(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as busy:
        busy.execute("BEGIN IMMEDIATE")
        busy.execute("DELETE FROM placements")
        with Newshive(path) as news:
            assert [story.articles for story in news.stories()] == [1]
            assert [article.key for article in news.search("ferry")] == ["a1"]


def test_a_database_keeps_its_method(path):
    with Newshive(path, method="containers") as news, pytest.raises(StoreError, match="Use a new database"):
        news.add({"title": "Bank fails"})


def test_a_full_disk_loses_nothing_and_the_same_object_carries_on(tmp_path):
    rows = invented_stream(1500)
    with Newshive(tmp_path / "news.db") as news, Newshive() as control:
        news.add(rows[:500])
        news._db.sql.execute("PRAGMA max_page_count = 1")
        with pytest.raises(StoreError, match="Free some space"):
            news.add(rows[500:])
        assert news.overview().articles == 500
        news._db.sql.execute("PRAGMA max_page_count = 1000000")
        news.add(rows[500:])
        control.add(rows)
        assert outcome(news) == outcome(control)


def test_rows_before_a_failing_iterator_are_stored():
    def rows():
        yield {"title": "Ferry sinks"}
        raise ZeroDivisionError

    with Newshive() as news:
        with pytest.raises(ZeroDivisionError):
            news.add(rows())
        assert news.add({"title": "Bank fails"}).keys == ["a2"]


def test_a_damaged_snapshot_is_rebuilt(tmp_path, monkeypatch, sample):
    monkeypatch.setattr(writer, "_SNAPSHOT_AFTER_CALL", 0)
    path = tmp_path / "news.db"
    with Newshive(path) as news:
        news.add(sample)
    run_sql(path, "UPDATE snapshot SET bytes = substr(bytes, 1, 20)")
    with Newshive(path) as news:
        before = news.search("Teskey bail")[0]
        again = {"title": "Teskey freed on bail after port strike arrest", "published": "2031-03-12T21:00Z"}
        after = news.article(news.add(again).keys[0])
        assert (after.story, after.topic) == (before.story, before.topic)


@pytest.mark.parametrize("version", range(1, len(schema.MIGRATIONS) + 1))
def test_the_demo_as_each_schema_stored_it_opens_whole(version, tmp_path):
    kept = Path(__file__).parent / "databases" / f"schema-{version}.db.gz"
    (path := tmp_path / "news.db").write_bytes(gzip.decompress(kept.read_bytes()))
    with Newshive(path) as news:
        assert (len(news.articles()), len(news.bursts()), news.topic("t1").name) == (155, 2, "Port strike")
        (crash,) = news.bursts(scope="global")
        assert news.search("viaduct")
        sequel = {
            "title": "Corvath viaduct train derailment: express lifted",
            "published": "2031-03-12T21:00Z",
        }
        assert news.article(news.add(sequel).keys[0]).topic == news.story(crash.story).topic
    Newshive(fresh := tmp_path / "fresh.db").close()
    tables = "SELECT sql FROM sqlite_schema ORDER BY name"
    assert run_sql(path, tables) == run_sql(fresh, tables)
