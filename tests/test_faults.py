"""A full disk, a read-only folder, damage and a clock that jumps: each is told, and nothing is lost."""

import ctypes
import gzip
import os
import subprocess
import sys
import time

import kills
import pytest
from conftest import NEWSHIVE, invented_stream, outcome, write_lines
from test_watch import TITLE, Desk
from web_support import item, rss, until

from newshive import Newshive, StoreError
from newshive.moments import DAY, MINUTE, to_datetime


def test_a_full_disk_loses_nothing_and_the_same_call_goes_on(tmp_path):
    rows = invented_stream(2000)
    with Newshive(tmp_path / "news.db") as news, Newshive() as unbroken:
        news.add(rows[:500])
        before = outcome(news)
        news._db.sql.execute("PRAGMA max_page_count = 1")  # It stops at the present size.
        for call in (lambda: news.add(rows), lambda: news.rebuild("containers"), lambda: news.prune("1d")):
            with pytest.raises(StoreError, match="Free some space"):
                call()
            assert outcome(news) == before
        news._db.sql.execute("PRAGMA max_page_count = 1000000")
        news.add(rows)
        unbroken.add(rows)
        assert outcome(news) == outcome(unbroken)


@pytest.mark.skipif(sys.platform != "linux", reason="It drops a Linux capability")
def test_a_read_only_folder_is_named(tmp_path, sample_news, sample):
    def obey_modes():
        if os.geteuid() == 0:
            ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)  # PR_CAPBSET_DROP, CAP_DAC_OVERRIDE

    (folder := tmp_path / "shelf").mkdir()
    sample_news.backup(folder / "news.db")
    stored, file = (folder / "news.db").read_bytes(), write_lines(tmp_path / "more.jsonl", invented_stream(5))
    folder.chmod(0o555)
    try:
        for name in ("news.db", "new.db"):
            command = [*NEWSHIVE, "run", file, "--db", folder / name]
            done = subprocess.run(command, preexec_fn=obey_modes, capture_output=True, text=True)
            assert (done.returncode, "you may write" in done.stderr) == (1, True)
    finally:
        folder.chmod(0o755)
    assert [file.read_bytes() for file in folder.iterdir()] == [stored]


def test_kernels_run_with_nowhere_to_keep_them_and_name_the_mend():
    script = """import logging; logging.basicConfig(level=logging.INFO)
from newshive.features.words import Splitter
print(Splitter().split(["Ferry sinks"]).vocabulary)"""
    # Numba is allowed only the folder that a variable names, and it names none.
    nowhere = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    done = subprocess.run([sys.executable, "-c", script], env=nowhere, capture_output=True, text=True)
    assert done.stdout == "['ferry', 'sinks']\n"
    assert "NUMBA_CACHE_DIR" in done.stderr


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"?" * 50 + data[50:],
        lambda data: data[:8192].ljust(len(data)),
    ],
    ids=["cut off", "header", "pages"],
)
def test_a_damaged_database_is_left_alone_and_replaces_no_backup(cli, tmp_path, sample_news, damage):
    sample_news.backup(copy := tmp_path / "copy.db")
    with Newshive(copy):
        pass
    (tmp_path / "newshive.db").write_bytes(damaged := damage(whole := copy.read_bytes()))
    for words in (["stories"], ["backup", copy]):
        assert "backup" in cli(*words, status=1).stderr
    assert ((tmp_path / "newshive.db").read_bytes(), copy.read_bytes()) == (damaged, whole)


def test_damaged_text_is_named_and_not_quoted(tmp_path, sample_news):
    sample_news.backup(path := tmp_path / "news.db")
    path.write_bytes(path.read_bytes().replace(b"Corvath", b"\xff" * 7))
    with Newshive(path) as news, pytest.raises(StoreError, match=r"damaged text\. Restore"):
        news.articles()


def test_a_cut_off_gzip_is_named_and_a_failed_first_run_leaves_no_file(cli, tmp_path):
    whole = gzip.compress(write_lines(tmp_path / "news.gz", invented_stream(300)).read_bytes())
    (tmp_path / "news.gz").write_bytes(whole[: len(whole) // 2])
    for name, message in (("news.gz", "cut-off"), ("missing.csv", "missing.csv")):
        assert message in cli("run", name, status=1).stderr
        assert [file.name for file in tmp_path.iterdir()] == ["news.gz"]
    cli("add", "--starter")
    cli("run", "news.gz", status=1)
    (tmp_path / "news.gz").write_bytes(whole)
    assert "Added 300 articles" in cli("run", "news.gz").stderr
    assert "feed" in cli("sources").stdout


def test_a_new_database_that_another_has_opened_outlasts_a_failure(tmp_path):
    first = Newshive(tmp_path / "news.db")
    with Newshive(tmp_path / "news.db") as second:
        second.sources()
        with pytest.raises(ZeroDivisionError), first:
            _ = 1 / 0
        second.add_sources(starter=True)
    with Newshive(tmp_path / "news.db", create=False) as news:
        assert news.sources()


def test_a_clock_that_jumps_ahead_and_back_stops_no_poll_and_can_be_mended(serve, tmp_path, caplog):
    desk, site = Desk(tmp_path / "news.db"), serve({"/feed": rss()})
    desk.now = real = int(time.time()) - DAY
    desk.add(f"{site.url}/feed", pages=False)
    stop = desk.start()
    for count, (title, now) in enumerate(
        [(TITLE, real), ("Ferries to be sold", real + 900 * DAY), ("Mayor quits", real + 90 * MINUTE)], 1
    ):
        site.routes["/feed"], desk.now = rss(item(f"/{count}", title, real + count)), now
        until(lambda: setattr(desk, "now", desk.now + 1) or len(desk.news.articles()) == count)  # noqa: B023
    stop()
    assert all(words in caplog.text for words in ("jumped ahead", "gone back", "--mend-clock"))
    with desk.news as news:
        live = {"title": "Dockers walk out", "published": to_datetime(desk.now)}
        assert news.add(live).late == 1
        news.rebuild(mend_clock=True)
        assert news.add(live | {"title": "Trams run again"}).late == 0


@pytest.mark.parametrize(
    ("strike", "size"), [(kills.kill_run, [9000]), (kills.kill_watch, []), (kills.kill_crawl, [30])]
)
def test_kills_at_random_moments_lose_nothing(tmp_path, strike, size):
    trial = kills.Trial(tmp_path, seed=0)
    strike(trial, 2, *size)  # It asserts for itself.
    assert trial.tally["kills"] == 2


def test_a_killed_rebuild_changes_nothing(tmp_path, sample_news):
    sample_news.backup(path := tmp_path / "news.db")
    script = """if True:
        import os, sys, newshive
        newshive.Newshive(sys.argv[1]).rebuild("containers", on_progress=lambda _: os._exit(9))"""
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    with Newshive(path) as news:
        assert (outcome(news), news.overview()) == (outcome(sample_news), sample_news.overview())
