"""The fetcher and discovery, against servers on loopback."""

import asyncio
import gzip
import json
import socket
from contextlib import asynccontextmanager
from itertools import pairwise

import pytest
from aiohttp import web
from web_support import answer, data_folder, in_loop, page, paths, rss, site, sitemap

from newshive import errors
from newshive.fetch import Fetcher, Found, Limits, Validators, discover
from newshive.fetch._robots import Robots

PAST = "Mon, 04 Mar 2024 12:00:00 GMT"
FEED = rss("<title>A</title><link>/a</link>")


@pytest.fixture(autouse=True)
def no_proxy_but_ours(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@asynccontextmanager
async def fetching(routes, **limits):
    async with (
        site(routes) as server,
        Fetcher(Limits(**{"delay": 0} | limits), typed=[server.url]) as fetcher,
    ):
        yield server, fetcher


def least_gap(server):
    return min(later.at - earlier.at for earlier, later in pairwise(server.log))


def hang_up(request):
    request.transport.close()
    return web.Response()


@in_loop
async def test_a_fetch_names_itself_and_asks_for_robots_txt_once():
    async with fetching({"/a": "news"}) as (server, fetcher):
        responses = await asyncio.gather(*(fetcher.get(f"{server.url}/a#top") for _ in range(3)))
    assert {(each.url, each.body, each.moved) for each in responses} == {(f"{server.url}/a", b"news", False)}
    assert paths(server) == ["/robots.txt", "/a", "/a", "/a"]
    assert all(request.headers["User-Agent"].startswith("newshive/") for request in server.log)


@pytest.mark.parametrize(("delay", "robots"), [(0.1, ""), (0, "\ufeffUser-agent: *\nCrawl-delay: 0.1")])
@in_loop
async def test_no_two_requests_to_a_host_are_closer_than_the_delay(delay, robots):
    routes = {"/robots.txt": robots, "/a": answer(302, Location="/b"), "/b": "news", "/broken": hang_up}
    async with fetching(routes, delay=delay) as (server, fetcher):
        await asyncio.gather(*(fetcher.get(server.url + path) for path in routes), return_exceptions=True)
    assert len(server.log) == 6
    assert least_gap(server) >= 0.1


@in_loop
async def test_retry_after_holds_the_whole_host():
    routes = {"/busy": answer(429, Retry_After="1"), "/b": "news", "/away": answer(503, Retry_After="3600")}
    async with fetching(routes) as (server, fetcher):
        asked = (fetcher.get(server.url + path) for path in [*routes, "/b"])
        busy, served, away, held = await asyncio.gather(*asked, return_exceptions=True)
    assert (busy.retry_after, served.body, away.retry_after) == (1, b"news", 3600)
    assert isinstance(held, errors.RetryLaterError)
    assert paths(server) == ["/robots.txt", *routes]
    assert server.log[2].at - server.log[1].at >= 1


@in_loop
async def test_retry_after_as_a_date_goes_by_the_servers_clock():
    routes = {"/a": answer(429, Date=PAST, Retry_After=PAST.replace("12:00", "12:10"))}
    async with fetching(routes) as (server, fetcher):
        with pytest.raises(errors.RetryLaterError, match="600 s"):
            await fetcher.get(f"{server.url}/a")


@in_loop
async def test_robots_txt_governs_every_hop_and_a_failing_one_keeps_out_for_now():
    routes = {"/robots.txt": answer(500), "/a": "news", "/b": answer(302, Location="/secret")}
    async with fetching(routes) as (server, fetcher):
        with pytest.raises(errors.RobotsError, match="500"):
            await fetcher.get(f"{server.url}/a")
        routes["/robots.txt"] = "User-agent: news\nDisallow: /\n\nUser-agent: NewsHive/1\nDisallow: /secret"
        assert (await fetcher.get(f"{server.url}/a")).body == b"news"
        with pytest.raises(errors.RobotsError, match="forbids /secret"):
            await fetcher.get(f"{server.url}/b")
    assert paths(server) == ["/robots.txt", "/robots.txt", "/a", "/b"]


@pytest.mark.parametrize(
    ("first", "second", "moved"), [(301, 308, True), (301, 302, False), (307, 301, False)]
)
@in_loop
async def test_only_permanent_redirects_move_an_address(first, second, moved):
    routes = {"/a": answer(first, Location="/b"), "/b": answer(second, Location="c"), "/c": "news"}
    async with fetching(routes) as (server, fetcher):
        response = await fetcher.get(f"{server.url}/a")
    assert (response.url, response.moved) == (f"{server.url}/c", moved)


@in_loop
async def test_a_new_etag_is_stored_though_last_modified_stays():
    routes = {"/a": answer(200, ETag='"1"', Last_Modified=PAST)}
    async with fetching(routes) as (server, fetcher):
        first = await fetcher.get(f"{server.url}/a")
        routes["/a"] = answer(304, ETag='"2"')
        second = await fetcher.get(f"{server.url}/a", first.validators)
    assert server.log[-1].headers["If-None-Match"] == '"1"'
    assert (first.not_modified, second.not_modified, second.validators) == (
        False,
        True,
        Validators('"2"', PAST),
    )


@pytest.mark.parametrize(("date", "believed"), [(PAST, True), ("Fri, 01 Jan 2100 00:00:00 GMT", False)])
@in_loop
async def test_last_modified_is_used_unless_it_lies_ahead(date, believed):
    def feed(request):
        return answer(304 if "If-Modified-Since" in request.headers else 200, Last_Modified=date)(request)

    async with fetching({"/a": feed}) as (server, fetcher):
        first = await fetcher.get(f"{server.url}/a")
        assert (await fetcher.get(f"{server.url}/a", first.validators)).not_modified == believed


async def trickle(request):
    response = web.StreamResponse()
    await response.prepare(request)
    while True:
        await response.write(b"x")
        await asyncio.sleep(0.02)


def bomb(request):
    return web.Response(body=gzip.compress(bytes(16 * 2**20), 1), headers={"Content-Encoding": "gzip"})


@pytest.mark.parametrize(
    ("route", "error", "message"),
    [
        (answer(410), errors.StatusError, "410"),
        (answer(304), errors.StatusError, "304"),
        (answer(302, Location="/a"), errors.RedirectError, "more than 5"),
        (answer(302, Location="ftp://127.0.0.1/a"), errors.AddressError, "not an http"),
        (answer(302, Location="http://[bad"), errors.AddressError, "not an http"),
        (bomb, errors.TooLargeError, "15 MB"),
        (trickle, errors.TooSlowError, "within 1 s"),
        (hang_up, errors.NetworkError, "disconnected"),
        (
            lambda _: web.Response(body=b"junk", headers={"Content-Encoding": "gzip"}),
            errors.NetworkError,
            "gzip",
        ),
    ],
)
@in_loop
async def test_failures_are_typed_and_name_the_cause(route, error, message):
    async with fetching({"/a": route}, seconds=1) as (server, fetcher):
        with pytest.raises(error, match=message):
            await fetcher.get(f"{server.url}/a")


@in_loop
async def test_a_stalled_host_holds_up_no_other():
    released = asyncio.Event()

    async def stall(request):
        await released.wait()
        return web.Response(text="late")

    async with fetching({"/a": stall}) as (slow, fetcher), site({"/a": "news"}) as quick:
        fetcher.trust_only([slow.url, quick.url])
        waiting = asyncio.gather(*(fetcher.get(f"{slow.url}/a") for _ in range(250)))
        assert (await fetcher.get(f"{quick.url}/a")).body == b"news"
        assert not waiting.done()
        released.set()
        assert {response.body for response in await waiting} == {b"late"}


@in_loop
async def test_a_host_that_has_just_stalled_gets_less_time():
    async with site({}) as server, Fetcher(Limits(delay=0, seconds=0.4), typed=[server.url]) as fetcher:
        server.routes["/a"] = lambda request: server.stall()
        for limit in ("0.4 s", "0.1 s"):
            with pytest.raises(errors.TooSlowError, match=limit):
                await fetcher.get(f"{server.url}/a")


@in_loop
async def test_a_dead_hosts_queue_fails_at_once():
    async with fetching({"/a": hang_up}) as (server, fetcher):
        results = await asyncio.gather(
            *(fetcher.get(f"{server.url}/a") for _ in range(9)), return_exceptions=True
        )
    assert [type(result) for result in results] == [errors.NetworkError] * 2 + [errors.HostDownError] * 7
    assert len(server.log) == 3


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "2130706433", "0x7f.1"])
@pytest.mark.parametrize("way", ["direct", "redirect", "robots.txt"])
@in_loop
async def test_a_private_origin_that_was_not_typed_is_never_contacted(host, way):
    async with fetching({}) as (typed, fetcher), site({"/a": "private"}) as other:
        target = f"http://{host}:{other.port}/a"
        typed.routes["/robots.txt" if way == "robots.txt" else "/a"] = answer(302, Location=target)
        with pytest.raises(errors.AddressError):
            await fetcher.get(target if way == "direct" else f"{typed.url}/a")
    assert other.log == []


@in_loop
async def test_a_typed_name_may_be_private():
    async with site({"/a": "news"}) as server:
        url = f"http://localhost:{server.port}/a"
        async with Fetcher(Limits(delay=0), typed=[url]) as fetcher:
            assert (await fetcher.get(url)).body == b"news"


@in_loop
async def test_a_proxy_from_the_environment_is_used_but_not_for_private_names(monkeypatch):
    resolve = socket.getaddrinfo

    def names(host, *rest, **options):
        if host == "paper.example":
            raise socket.gaierror("no name server behind this proxy")
        return resolve("127.0.0.1" if host == "intranet.example" else host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", names)
    async with site({"/a": "proxied"}) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        async with Fetcher(Limits(delay=0)) as fetcher:
            assert (await fetcher.get("http://paper.example/a")).body == b"proxied"
            with pytest.raises(errors.AddressError):
                await fetcher.get(f"http://intranet.example:{proxy.port}/a")
    assert {request.headers["Host"] for request in proxy.log} == {"paper.example"}


def test_the_cases_of_rfc_9309_and_real_robots_files():
    folder = data_folder() / "web" / "robots"
    for case in map(json.loads, (folder / "rfc9309_cases.jsonl").read_bytes().splitlines()):
        robots = Robots(case["robots"].encode(), case["agent"])
        assert robots.allows(f"http://paper.example{case['path']}") == case["allowed"], case
    real = [Robots(path.read_bytes(), "newshive") for path in folder.glob("*.txt")]
    assert {robots.allows("http://paper.example/search") for robots in real} == {True, False}


INDEX = "<sitemapindex><sitemap><loc>/old.xml</loc></sitemap>"
INDEX += "<sitemap><loc>/news.xml</loc></sitemap></sitemapindex>"
ADVERTS = "".join(
    f'<link rel="alternate" type="application/rss+xml" href="{path}">'
    for path in ("/gone", "/f", "/same", "/comments/feed")
)


@pytest.mark.parametrize(
    ("routes", "expected"),
    [
        ({"/": page(head=ADVERTS), "/f": FEED, "/same": FEED, "/comments/feed": rss("")}, {"/f": "feed"}),
        ({"/": page('<a href="/world/rss.xml">RSS</a>'), "/world/rss.xml": FEED}, {"/world/rss.xml": "feed"}),
        ({"/": page(), "/feed": page(), "/rss": answer(301, Location="/f"), "/f": FEED}, {"/f": "feed"}),
        ({"/": answer(403), "/rss": FEED}, {"/rss": "feed"}),
        (
            {"/": page(), "/robots.txt": "Sitemap: /i", "/i": INDEX, "/news.xml": sitemap("/a")},
            {"/news.xml": "sitemap"},
        ),
        (
            {"/": page(), "/feed": FEED, "/sitemap.xml": sitemap("/a")},
            {"/feed": "feed", "/sitemap.xml": "sitemap"},
        ),
        ({"/": FEED, "/feed": FEED}, {"/": "feed"}),
        ({"/": page()}, {"/": "page"}),
    ],
)
@in_loop
async def test_discovery(routes, expected):
    async with fetching(routes) as (server, fetcher):
        found = await discover(fetcher, f"{server.url}/")
    assert {each.url.removeprefix(server.url): each.kind for each in found} == expected


@in_loop
async def test_discovery_grants_no_exception_and_passes_on_a_failure():
    async with fetching({}) as (server, fetcher), site({"/f": FEED}) as other:
        with pytest.raises(errors.StatusError, match="404"):
            await discover(fetcher, server.url)
        server.routes["/"] = page(head=ADVERTS.replace('"/f"', f'"{other.url}/f"'))
        assert await discover(fetcher, server.url) == [Found(server.url, "page", "Harbour bridge reopens")]
    assert other.log == []


@pytest.mark.parametrize("start", ["socks5://ann:hunter2", "http://ann:hunter2/x"])
@in_loop
async def test_an_unusable_proxy_is_named_as_the_cause_without_its_password(monkeypatch, start):
    def unknown(*_):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    async with site({}) as proxy:
        monkeypatch.setenv("all_proxy", f"{start}@127.0.0.1:{proxy.port}")
        async with Fetcher(Limits(delay=0)) as fetcher:
            with pytest.raises(errors.AddressError, match="proxy in the environment") as caught:
                await fetcher.get("http://paper.example/")
    assert "hunter2" not in str(caught.value)
    assert proxy.log == []


@in_loop
async def test_https_to_a_plain_server_suggests_http():
    async with fetching({}) as (server, fetcher):
        with pytest.raises(errors.NetworkError, match="only http://"):
            await fetcher.get(server.url.replace("http", "https"))
