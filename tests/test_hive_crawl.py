"""The hive on loopback sites."""

import threading
from itertools import pairwise
from statistics import fmean

import pytest
from aiohttp import web
from hive_trial import LEAST_PRECISION, MOST_COMMUNITIES, SETS, correct, crawl, precision_and_recall, read_set
from web_support import BODY, answer, page, paths

from newshive import Hive, InputError, Layout, Newshive, StoreError
from newshive.errors import FetchError
from newshive.fetch import _hosts
from newshive.read import read_records

NOW = 2_000_000_000


def routes(subject="Harbour", count=6, more=""):
    def links(numbers):
        return "".join(f'<li><a href="/{n}">{subject} bridge report number {n}</a></li>' for n in numbers)

    articles = {
        f"/{n}": page(title=f"{subject} bridge report number {n}", around=links([(n + 1) % count]))
        for n in range(count)
    }
    return articles | {"/": f"<html><title>News</title><body><ul>{links(range(count))}</ul>{more}"}


def test_it_stays_on_the_site_obeys_robots_and_fetches_each_page_once(serve):
    other = serve(routes())
    more = f'<a href="{other.url}/1">Harbour bridge elsewhere</a><a href="/secret">Harbour bridge secret</a>'
    site = serve(routes(more=more) | {"/robots.txt": "User-agent: *\nDisallow: /secret"})
    site.routes["/0"] += more  # Agents need not try every link of a front page.
    with Newshive() as news:
        crawled = news.crawl(site.url, turns=100, delay=0)
        assert (crawled.articles, news.overview().method) == (6, "hive")
        assert {edge.kind for edge in news.hive().edges} == {"hyperlink", "relevance", "shared word"}
    assert not other.log
    assert len(paths(site)) == len(set(paths(site)))
    assert [failed.cause for failed in crawled.failures if "secret" in failed.address] == [
        "barred by robots.txt"
    ]


def test_it_keeps_the_courtesy_delay(serve):
    site = serve(routes())
    with Newshive() as news:
        news.crawl(site.url, turns=4, delay=0.1)
    assert len(site.log) > 3
    assert all(later.at - earlier.at >= 0.1 for earlier, later in pairwise(site.log))


def test_a_page_is_fetched_again_after_half_an_hour(serve, tmp_path):
    site = serve(routes())

    def visit(minutes):
        with Newshive(tmp_path / "news.db") as news:
            crawled = news.crawl(site.url, turns=100, delay=0, clock=lambda: NOW + 60 * minutes)
            return crawled.articles, crawled.revisions, [article.title for article in news.articles()]

    visit(0)
    site.routes["/2"] = page(BODY, title="Mayor resigns")
    assert visit(29)[:2] == (0, 0)
    assert paths(site).count("/2") == 1
    articles, revised, titles = visit(31)
    assert (articles, revised) == (0, 1)
    assert "Mayor resigns" in titles


def test_a_stalled_host_does_not_hold_the_others_up(serve):
    quick, slow = serve(routes()), serve(routes("River"))
    slow.routes.update({f"/{n}": lambda _: slow.stall() for n in range(6)})
    with Newshive() as news:
        crawled = news.crawl(slow.url, quick.url, turns=15, delay=0)
    assert crawled.articles == 6
    assert not [failed for failed in crawled.failures if failed.cause == "too slow"]


def test_a_stopped_crawl_goes_on_with_the_turns_that_it_had_left(serve, tmp_path):
    site, stop = serve(routes(count=20)), threading.Event()
    with Newshive(tmp_path / "news.db") as news:
        first = news.crawl(
            site.url, turns=200, delay=0, stop=stop, on_turn=lambda now: now.turn.number == 8 and stop.set()
        )
    with Newshive(tmp_path / "news.db") as news:
        second = news.crawl(site.url, turns=200, delay=0)
        assert [turn.number for turn in news.hive().turns] == list(range(1, 201))
    assert first.turns_left == 192
    assert 0 < first.articles < first.articles + second.articles == 20
    assert all(paths(site).count(f"/{n}") == 1 for n in range(20))


def test_the_same_seed_on_the_same_pages_gives_the_same_result(sample):
    records = [record | {"gold": record["title"]} for record in sample]
    rows = list(read_records(records, Layout(label="gold"), print))
    first, again, other = (crawl(rows, Hive(seed=seed), 60) for seed in (1, 1, 2))
    assert (first.true, first.found, first.turns) == (again.true, again.found, again.turns)
    assert first.true != other.true


def test_a_site_that_gives_nothing_is_explained(serve):
    with Newshive() as news:
        with pytest.raises(FetchError, match="503"):
            news.crawl(serve({"/": answer(503)}).url, delay=0)
        with pytest.raises(InputError, match="not a web address"):
            news.crawl("ftp://127.0.0.1/")


def failing(site, fail, times):
    """The first requests for articles fail."""
    left = iter(range(times, 0, -1))
    for path, body in list(site.routes.items()):
        if path[1:].isdecimal():
            site.routes[path] = lambda request, body=body: (
                fail(request) if next(left, 0) else web.Response(body=body)
            )
    return site


def drop(request):
    request.transport.close()
    return web.Response()


@pytest.mark.parametrize(("fail", "times"), [(answer(429, Retry_After="1"), 1), (drop, 4)])
def test_a_short_pause_or_outage_is_waited_out(serve, monkeypatch, fail, times):
    monkeypatch.setattr(_hosts, "_REST", 0.3)
    with Newshive() as news:
        crawled = news.crawl(failing(serve(routes()), fail, times).url, turns=100, delay=0)
    assert (crawled.articles, crawled.turns_left, crawled.halted) == (6, 0, None)


@pytest.mark.parametrize("fail", [answer(429, Retry_After="3600"), drop])
def test_a_long_pause_or_outage_stops_the_crawl_and_keeps_its_turns(serve, monkeypatch, fail):
    monkeypatch.setattr(_hosts, "_REST", 0.3)
    site = failing(serve(routes(count=20)), fail, 1000)
    with Newshive() as news:
        crawled = news.crawl(site.url, turns=100, delay=0)
        assert f"127.0.0.1:{site.port}" in crawled.halted
        assert crawled.turns_left > 50
        site.routes |= routes(count=20)
        again = news.crawl(site.url, turns=100, delay=0, clock=lambda: NOW)
    assert (again.articles, again.turn.number) == (20, 100)


def test_a_crawl_delay_uses_up_no_turns(serve):
    free, slowed = serve(routes()), serve(routes() | {"/robots.txt": "User-agent: *\nCrawl-delay: 1.7"})
    for site in (free, slowed):
        with Newshive() as news:
            news.crawl(site.url, turns=4, delay=0)
    assert paths(slowed) == paths(free)
    assert len(paths(free)) > 3


def test_a_failed_page_is_not_cached(serve):
    site = serve(routes() | {"/2": answer(500)})
    with Newshive() as news:
        news.crawl(site.url, turns=100, delay=0)
        assert paths(site).count("/2") in (1, 2)
        site.routes |= routes()
        news.crawl(site.url, turns=100, delay=0)
        assert len(news.articles()) == 6


def test_no_redirect_is_followed_off_the_site(serve):
    other, site = serve(routes()), serve(routes())
    site.routes |= {"/1": answer(302, Location=f"{other.url}/1"), "/2": answer(301, Location="/new")}
    site.routes["/new"] = routes()["/2"]
    with Newshive() as news:
        crawled = news.crawl(site.url, turns=100, delay=0)
    assert not other.log
    assert "/new" in paths(site)
    assert "redirected off the site" in [failed.cause for failed in crawled.failures]


def test_a_later_crawl_finds_a_new_site_and_a_known_sites_news(serve):
    known, new = serve(routes(count=30)), serve(routes("River", count=10))
    with Newshive(method=Hive(seed=3, agents=20)) as news:
        news.crawl(known.url, turns=40, delay=0, clock=lambda: NOW)
        assert news.crawl(new.url, turns=15, delay=0, clock=lambda: NOW).articles == 10
        titles = {f"/vote{n}": f"Council elects its mayor in round {n}" for n in range(10)}
        known.routes |= {path: page(title=title) for path, title in titles.items()}
        known.routes["/"] = "".join(f'<p><a href="{path}">{title}</a></p>' for path, title in titles.items())
        news.crawl(known.url, turns=15, delay=0, clock=lambda: NOW + 86_400)
        assert {article.title for article in news.articles()} >= set(titles.values())


def test_a_rebuild_keeps_the_hyperlinks(serve, tmp_path):
    def hyperlinks():
        view = news.hive()
        urls = {node.id: node.url for node in view.nodes}
        return {(urls[edge.source], urls[edge.target]) for edge in view.edges if edge.kind == "hyperlink"}

    with Newshive(tmp_path / "news.db") as news:
        news.crawl(serve(routes()).url, turns=100, delay=0)
        before = hyperlinks()
        news.rebuild()
        assert hyperlinks() == before
    assert len(before) == 6


def test_other_settings_are_refused_by_the_option_that_differs(tmp_path):
    with Newshive(tmp_path / "news.db", method=Hive(agents=20, seed=3)) as news:
        news.add({"title": "Ferry sinks"})
    with (
        Newshive(tmp_path / "news.db", method=Hive(agents=20)) as news,
        pytest.raises(StoreError, match=r"with --seed 3\. Use a new database for --seed 0,"),
    ):
        news.add({"title": "Bridge reopens"})


def test_the_command(cli, serve):
    done = cli("crawl", serve(routes()).url, "--delay", 0, "--turns", 60, "--agents", 10, "--seed", 3)
    assert "dancing" in done.stderr
    assert "Added 6 articles" in done.stderr
    assert "Harbour bridge" in done.stdout


def test_the_papers_precision_and_recall():
    right = correct("aaabb", [1, 1, 2, 2, 2])
    assert right == [True, True, False, True, True]
    assert precision_and_recall(right, [1, 0, 1, 1, 0], 0.5) == (pytest.approx(2 / 3), 0.5)


@pytest.mark.parametrize("name", SETS)
def test_precision_on_real_news(data, name):
    trial = crawl(read_set(data, name), Hive())
    assert fmean(correct(trial.true, trial.found)) >= LEAST_PRECISION
    assert len(set(trial.found)) <= MOST_COMMUNITIES * len(set(trial.true))
