"""Who is let in, and the commands that serve."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest
from conftest import NEWSHIVE
from dashboard_support import Client, served
from web_support import item, rss, until

from newshive import Newshive
from newshive.web.guard import BODY_LIMIT
from newshive.web.listener import listen, token_for

TOKEN = "correct-horse-battery"
needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with served(tmp_path_factory.mktemp("open") / "news.db") as client:
        yield client


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    with served(tmp_path_factory.mktemp("locked") / "news.db", TOKEN) as client:
        yield client


@contextmanager
def running(*words, stdout=subprocess.DEVNULL, **environment):
    command = [*NEWSHIVE, *map(str, words)]
    with subprocess.Popen(
        command, stdout=stdout, stderr=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            line = next(line for line in process.stderr if "Dashboard: " in line)
            yield process, Client(re.search(r"http://[^/]+", line)[0]), line
        finally:
            process.kill()


def test_only_loopback_goes_without_a_token():
    listener = listen(port=0)
    with listener.socket:
        assert (listener.socket.getsockname()[0], listener.token) == ("127.0.0.1", None)
    assert token_for("::1", None) is None
    made_up = {token_for(address, None) for address in ("0.0.0.0", "::", "192.0.2.1")}
    assert len(made_up) == 3
    assert min(map(len, made_up)) >= 32


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8750", 200),
        ("[::1]", 200),
        ("other.example", 400),
        ("localhost.other.example", 400),
        ("other.example@localhost", 400),
        ("[", 400),
    ],
)
def test_only_loopback_names_are_served(web, host, status):
    assert web.ask("/", host=host, accept="text/html", status=None).status == status


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec_fetch_site": "cross-site"},
        {"sec_fetch_site": "same-site"},
    ],
)
def test_another_site_changes_nothing(web, headers):
    web.ask("/sources", "POST", form={"starter": "true"}, status=403, **headers)
    assert web.json("/api/sources") == []
    web.ask(
        "/seen",
        "POST",
        form={"mark": web.json("/api/overview")["mark"]},
        origin=web.url,
        sec_fetch_site="same-origin",
        status=303,
    )


@pytest.mark.parametrize(
    "path", ["/", "/api/stories", "/static/dashboard.js", "/nowhere", "/feeds/bursts.atom"]
)
def test_every_answer_has_the_policy(web, path):
    policy = web.ask(path, status=None).headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert not re.search(r"unsafe|\*|https?:", policy)


def test_a_body_over_the_limit_is_refused(web):
    headers = {"content_type": "application/json", "content_length": str(BODY_LIMIT + 1)}
    assert "2 MB" in web.ask("/api/rules", "POST", status=413, **headers).text


def test_a_token_opens_by_header_address_or_cookie(locked):
    for path in ("/", "/api/stories", "/api/openapi.json", "/feeds/stories.atom", "/pulse", "/?token=%C3%A9"):
        locked.ask(path, status=401)
    locked.ask("/api/stories", authorization=f"Bearer {TOKEN}x", status=401)
    locked.ask("/api/stories", authorization=f"Bearer {TOKEN}", host="news.example")
    assert TOKEN not in locked.html(f"/feeds/stories.atom?token={TOKEN}")
    signed_in = locked.ask(f"/stories?since=7d&token={TOKEN}", accept="text/html", status=303)
    assert signed_in.headers["location"] == f"{locked.url}/stories?since=7d"
    assert "HttpOnly" in signed_in.headers["set-cookie"]
    locked.html("/", cookie=signed_in.headers["set-cookie"].partition(";")[0])
    assert locked.json("/healthz") == {"status": "ok"}
    assert locked.ask("/healthz", "HEAD").text == ""


def test_mistakes_are_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen" in cli("serve", "--port", taken.getsockname()[1], status=1).stderr
    assert "16 to 200" in cli("serve", NEWSHIVE_TOKEN="short", status=1).stderr
    assert "nothing is served" in cli("watch", "--once", "--port", 0, status=2).stderr


@needs_signals
def test_serve_runs_until_it_is_stopped(tmp_path):
    words = "serve", "--port", 0, "--db", tmp_path / "news.db"
    with running(*words, NEWSHIVE_TOKEN=TOKEN) as (process, client, announced):
        assert TOKEN not in announced
        client.ask("/", status=401)
        assert client.json(f"/api/overview?token={TOKEN}")["articles"] == 0
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 0


@needs_signals
@pytest.mark.parametrize(("name", "status"), [("SIGTERM", 0), ("SIGKILL", -9)])
def test_watch_serves_and_takes_its_server_with_it(serve, tmp_path, name, status):
    site = serve({"/feed": rss(item("/a", "Harbour bridge reopens", 10**9))})
    with Newshive(db := tmp_path / "news.db") as news:
        news.add_sources(f"{site.url}/feed", pages=False, delay=0)
    with running("watch", "--port", 0, "--delay", 0, "--db", db) as (process, client, _):
        until(lambda: client.json("/api/stories"))
        client.ask("/corrections/rename", "POST", form={"id": "s1", "name": "The bridge"}, status=303)
        assert client.json("/api/stories/s1")["title"] == "The bridge"
        process.send_signal(getattr(signal, name))
        assert "Traceback" not in process.communicate()[1]  # It returns once the server has gone too.
    assert process.returncode == status


@needs_signals
def test_watch_starts_its_server_again(tmp_path):
    with running("watch", "--port", 0, "--db", tmp_path / "news.db") as (process, client, _):
        client.json("/healthz")
        children = psutil.Process(process.pid).children()
        next(child for child in children if "spawn_main" in " ".join(child.cmdline())).kill()
        assert "Starting it again" in next(line for line in process.stderr if "status -9" in line)
        assert client.json("/healthz") == {"status": "ok"}
        process.terminate()
        assert "Traceback" not in process.communicate()[1]


@needs_signals
def test_the_demo_serves_in_a_terminal(tmp_path):
    screen, terminal = os.openpty()
    with (
        os.fdopen(screen, "rb"),
        os.fdopen(terminal, "wb"),
        running("demo", "--db", tmp_path / "demo.db", stdout=terminal, COLUMNS="60") as (process, client, _),
    ):
        assert "Kessmouth" in client.html("/")
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
