"""add, remove, sources, watch and demo, as typed."""

import json
import signal
import subprocess
import sys

import pytest
from conftest import NEWSHIVE
from web_support import PARAGRAPHS, answer, item, page, paths, rss, until

from newshive import InputError, Newshive, demo


def test_a_day_of_commands_shows_outside_text_as_text(cli, serve):
    titles = [
        f"[red]Express train derails on Corvath viaduct\x9b2J, {who} say" for who in ("police", "doctors")
    ]
    site = serve({"/feed": rss(*(item(f"/{n}", title) for n, title in enumerate(titles)))})
    assert "Added feed 1" in cli("add", f"{site.url}/feed", "--delay", 0).stderr
    watched = cli("watch", "--once", "--delay", 0)
    assert "[red]Express train" in watched.stdout
    assert "\x9b" not in watched.stdout
    assert "2 new articles" in watched.stderr
    assert "HTTP 404 (2)" in watched.stderr
    assert json.loads(cli("sources", "--json").stdout)[0]["status"] == "ok"
    assert f'xmlUrl="{site.url}/feed"' in cli("sources", "--opml").stdout

    site.routes["/feed"] = answer(500)
    failed = cli("watch", "--once", "--delay", 0, status=1).stderr
    assert "Every source is failing" in failed
    assert "1 source failing: HTTP 500" in failed
    assert "answered 500" in cli("sources").stdout
    cli("remove", 1)
    assert "no source 1" in cli("remove", 1, status=1).stderr


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["add"], 2, "--starter"),
        (["add", "missing.opml"], 1, "Cannot read"),
        (["add", "ftp://"], 1, "neither"),
        (["add", "--starter", "--timezone", "Mars"], 1, "time zone"),
        (["watch", "--once"], 1, "no sources"),
        (["watch", "--delay", "inf"], 2, "delay"),
    ],
)
def test_mistakes_are_explained(cli, words, status, message):
    assert message in cli(*words, status=status).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 0), ("SIGTERM", 0), ("SIGKILL", -9)])
def test_a_stopped_watch_is_carried_on_by_the_next(cli, serve, tmp_path, name, status):
    site = serve(
        {"/feed": rss(item("/a", "Bridge reopens", 10**9), item("/b", "Ferries sold")), "/a": page()}
    )
    site.routes["/b"] = lambda request: site.stall()
    cli("add", f"{site.url}/feed", "--delay", 0)
    command = [*NEWSHIVE, "watch", "--delay", "0", "--db", tmp_path / "newshive.db"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as watch:
        try:
            until(lambda: "/b" in paths(site))
            assert "Another newshive" in cli("watch", "--once", status=1).stderr
        finally:
            watch.send_signal(getattr(signal, name))
        said = watch.communicate()[1]
    assert watch.returncode == status
    assert status or said.splitlines()[-2].startswith("Stopped: 1 new article, 1 page still to fetch")
    site.routes |= {"/feed": rss(), "/a": answer(404), "/b": page()}
    cli("watch", "--once", "--delay", 0)
    with Newshive(tmp_path / "newshive.db") as news:
        assert [article.text for article in news.articles()] == ["\n\n".join(PARAGRAPHS)] * 2


@pytest.mark.parametrize("words", [["--help"], ["sources"], ["stories"]])
def test_help_and_listings_load_nothing_heavy(cli, words):
    cli("add", "--starter")
    imported = {
        line.split("|")[-1].strip() for line in cli(*words, PYTHONPROFILEIMPORTTIME="1").stderr.splitlines()
    }
    assert "click" in imported
    assert not imported & {"aiohttp", "numpy", "numba"}


def test_the_demo_crawls_the_whole_sample_alike_each_time_and_only_once(sample):
    with Newshive() as first, Newshive() as second:
        added = demo.load(first)
        demo.load(second)
        assert list(first.articles()) == list(second.articles())
        assert list(first.bursts()) == list(second.bursts())
        assert {(one.id, one.source, one.title) for one in first.articles()} == {
            (row["id"], row["source"], row["title"]) for row in sample
        }
        assert [burst.scope for burst in added.bursts] == ["global", "local"]
        topics = " ".join(word for topic in first.topics(limit=4) for word in topic.words)
        assert all(name in topics for name in ("Kessmouth", "Halvern", "Tarnwick", "Corvath"))
        again = demo.load(first)
        assert (again.articles, again.duplicates, first.sources()) == (0, len(sample), [])


def test_the_demo_keeps_out_of_a_database_with_real_sources():
    with Newshive() as news:
        added = news.add_sources(starter=True).added
        with pytest.raises(InputError, match="real articles or sources"):
            demo.load(news)
        assert news.sources() == added


def test_no_password_reaches_the_output_or_a_server(cli, serve):
    site = serve({"/feed": rss()})
    host = f"ann:hunter2@127.0.0.1:{site.port}"
    site.routes["/moved"] = answer(301, Location=f"http://{host}/feed")
    site.routes["/ftp"] = answer(302, Location=f"ftp://{host}/feed")
    said = [
        cli("add", f"http://{host}/moved", f"{site.url}/ftp", "--delay", 0, status=1).stderr,
        cli("add", f"htp://{host}/feed", status=1).stderr,
        cli("remove", f"{host}/other", status=1).stderr,
        cli("sources", "--json").stdout,
    ]
    assert "neither sent nor stored" in said[0]
    assert all(f"127.0.0.1:{site.port}" in text and "hunter2" not in text for text in said)
    assert not any("Authorization" in request.headers for request in site.log)


def test_the_demo_tells_of_each_day_that_it_has_crawled(cli, sample):
    told = [line for line in cli("demo").stderr.splitlines() if line.endswith(f" of {len(sample)} articles")]
    counts = [int(line.split()[3]) for line in told]
    assert len(counts) >= 7
    assert counts == sorted(counts)
    assert counts[-1] == len(sample)
