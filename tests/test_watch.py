"""Sources and watching them, against servers on loopback and on a clock that the tests set."""

import json
import re
import threading
import time
from datetime import timedelta
from email.utils import formatdate
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from aiohttp import web
from conftest import invented_stream, outcome
from web_support import BODY, PARAGRAPHS, answer, item, page, paths, rss, sitemap, until

from newshive import InputError, Newshive, NotFoundError
from newshive.collect import filing, pace, starter
from newshive.moments import DAY, HOUR, MINUTE, to_datetime, to_seconds

NOW = 1_930_000_000
TITLE, SUMMARY = "Harbour bridge reopens", "Repairs are over."
FULL = "\n\n".join(PARAGRAPHS)


class Desk:
    """A database that is opened anew for each round, as cron would."""

    def __init__(self, path):
        self.path, self.now, self.updates = path, NOW, []
        self.news = Newshive(path)

    def add(self, *addresses, **options):
        done = self.news.add_sources(*addresses, delay=0, **options)
        assert not done.failures
        return done

    def round(self, after=0, delay=0):
        self.now += after
        with Newshive(self.path) as news:
            return news.watch(once=True, delay=delay, clock=lambda: self.now, on_update=self.updates.append)

    def start(self):
        """Watch without end, until the function that is returned is called."""
        stop = threading.Event()

        def watch():
            with Newshive(self.path) as news:
                news.watch(delay=0, clock=lambda: self.now, on_update=self.updates.append, stop=stop)

        thread = threading.Thread(target=watch, daemon=True)
        thread.start()
        return lambda: (stop.set(), thread.join())

    def shown(self, *names):
        return [tuple(getattr(article, name) for name in names) for article in self.news.articles()]


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path / "news.db")
    yield desk
    desk.news.close()


@pytest.fixture
def paper(serve, desk):
    """A followed site with one article."""
    site = serve({"/feed": rss(item("/a", TITLE, NOW - MINUTE, SUMMARY)), "/a": page()})
    desk.add(f"{site.url}/feed")
    return site


def opml(path, *urls):
    path.write_text("<opml><body>" + "".join(f'<outline xmlUrl="{url}"/>' for url in urls) + "</body></opml>")
    return path


def test_a_site_is_discovered_and_its_first_round_stores_whole_articles(serve, desk):
    site = serve({"/": page(head='<link rel=alternate type="application/rss+xml" href="/f">'), "/a": page()})
    site.routes["/f"] = rss(item("/a", TITLE, NOW - HOUR, SUMMARY))
    site.routes["/news-sitemap.xml"] = sitemap(f"{site.url}/a")
    assert [(source.kind, source.status) for source in desk.add(site.url).added] == [
        ("feed", "new"),
        ("sitemap", "new"),
    ]
    assert desk.round().articles == 1
    assert desk.shown("url", "source", "text") == [(f"{site.url}/a", f"127.0.0.1:{site.port}", FULL)]
    assert paths(site).count("/a") == 1
    assert {(source.status, source.last_success) for source in desk.news.sources()} == {
        ("ok", to_datetime(NOW))
    }
    assert len(desk.add(site.url).known) == 2


def test_a_front_page_gives_its_articles_and_not_its_sections(serve, desk):
    teasers = "".join(
        f'<li><a href="/{name}">A headline that leads to {name}</a>' for name in ("a", "b", "c")
    )
    front = f"<title>The Courier</title><ul>{teasers}</ul>"
    site = serve({"/": front, "/a": page(), "/b": front})
    assert desk.add(site.url).added[0].kind == "page"
    desk.round()
    assert desk.shown("title", "text") == [(TITLE, FULL)]


def test_the_parts_of_an_unchanged_sitemap_index_are_polled_though_one_fails(serve, desk):
    site = serve({"/a": page(), "/b": page(title="Ferries to be sold")})
    parts = "".join(f"<sitemap><loc>{site.url}/{name}.xml</loc></sitemap>" for name in ("gone", "part"))
    site.routes["/index.xml"] = f"<sitemapindex>{parts}</sitemapindex>"
    desk.add(f"{site.url}/index.xml")
    for name in "ab":
        site.routes["/part.xml"] = sitemap(f"{site.url}/{name}")
        assert desk.round(MINUTE).articles == 1


def test_pages_can_be_switched_off_and_a_zone_set(serve, desk):
    site = serve({"/feed": rss(item("/a", TITLE, "2030-07-01 12:00", SUMMARY)), "/a": page()})
    desk.add(f"{site.url}/feed")
    desk.add(f"{site.url}/feed", pages=False, timezone="Europe/Berlin")
    desk.round()
    assert [(text, date.isoformat()) for text, date in desk.shown("text", "published")] == [
        (SUMMARY, "2030-07-01T10:00:00+00:00")
    ]
    assert "/a" not in paths(site)


def test_only_a_typed_origin_is_trusted_and_only_while_its_source_lasts(serve, desk, paper, tmp_path):
    other = serve({"/feed": rss(item("/b", "Ferries to be sold")), "/b": page()})
    paper.routes["/feed"] = rss(item(f"{other.url}/b", "Ferries to be sold"))
    paper.routes["/more"] = rss()
    desk.add(opml(tmp_path / "feeds.opml", f"{other.url}/feed", f"{paper.url}/more"))
    desk.round()
    assert other.log == []
    assert [source.cause for source in desk.news.sources()] == [None, "address refused", None]
    desk.news.remove_sources(1)
    assert desk.round().all_failing


def test_sources_are_removed_by_id_address_or_site_and_their_articles_stay(desk, paper, tmp_path):
    desk.round()
    desk.add(opml(tmp_path / "feeds.opml", *(f"{paper.url}/{name}" for name in "xyz")))
    removed = [desk.news.remove_sources(name) for name in (2, f"{paper.url}/y", paper.url)]
    assert [[source.id for source in some] for some in removed] == [[2], [3], [1, 4]]
    with pytest.raises(NotFoundError):
        desk.news.remove_sources(1)
    with pytest.raises(InputError, match="no sources"):
        desk.round()
    desk.add(f"{paper.url}/feed")
    assert desk.round().articles == 0
    assert desk.shown("title") == [(TITLE,)]


def test_the_starter_list_is_added_unfetched_and_travels_as_opml(desk, tmp_path, monkeypatch):
    monkeypatch.setattr("newshive.collect.network.Network.start", None)
    desk.add(starter=True)
    (tmp_path / "out.opml").write_bytes(desk.news.sources_as_opml())
    with Newshive() as other:
        added = other.add_sources(tmp_path / "out.opml").added
    assert [(one.url, one.title) for one in added] == [(one.url, one.title) for one in starter.STARTER]


def test_one_bad_address_does_not_stop_the_others(serve, desk):
    site = serve({"/feed": rss()})
    done = desk.news.add_sources(f"{site.url}/gone", f"{site.url}/feed", delay=0)
    assert ([failure.cause for failure in done.failures], len(done.added)) == (["HTTP 404"], 1)


@pytest.mark.parametrize("date", [NOW + 30 * DAY, "2031-12-01 10:00"])
def test_no_date_is_later_than_first_seen(desk, paper, date):
    paper.routes["/feed"] = rss(item("/a", TITLE, date))
    desk.round()
    assert desk.round(HOUR).revisions == 0
    assert desk.shown("published") == [(to_datetime(NOW),)]


def test_an_unreadable_date_never_becomes_now(desk, paper):
    for number in range(2):
        paper.routes["/feed"] = rss(item("/a", TITLE, "the other day")) + " " * number
        desk.round(HOUR)
    assert desk.shown("published") == [(None,)]


def test_an_edit_in_the_feed_revises_what_is_shown_and_found(desk, paper):
    paper.routes["/feed"] = rss(item("/a", "Gala on the bridge", NOW))
    desk.round()
    assert len(desk.news.search("gala")) == 1
    paper.routes["/feed"] = rss(item("/a", "Viaduct shuts again", NOW - HOUR, "Another summary."))
    watched = desk.round(MINUTE)
    assert (watched.articles, watched.revisions) == (0, 1)
    assert desk.round(HOUR).revisions == 0  # The page has not changed, and does not undo the edit.
    assert desk.shown("title", "text", "published") == [
        ("Viaduct shuts again", FULL, to_datetime(NOW - HOUR))
    ]
    assert desk.news.stories()[0].title == "Viaduct shuts again"
    assert [len(desk.news.search(word)) for word in ("viaduct", "gala", "ferries")] == [1, 0, 1]
    desk.news.export("articles", export := desk.path.with_suffix(".jsonl"))
    assert json.loads(export.read_bytes())["title"] == "Viaduct shuts again"


def test_a_page_is_revisited_after_half_an_hour_and_left_once_it_has_settled(desk, paper):
    desk.round()
    paper.routes["/a"] = page(
        BODY + "<p>Two lanes were closed again at noon, after a lorry struck a barrier.</p>"
    )
    assert desk.round(29 * MINUTE).revisions == 0
    assert desk.round(MINUTE).revisions == 1
    assert len(desk.news.search("lorry")) == 1
    for _ in range(24):
        desk.round(HOUR)
    assert paths(paper).count("/a") == 5


def test_a_page_that_fails_leaves_the_summary_until_it_can_be_had(desk, paper):
    paper.routes["/a"] = answer(500)
    desk.round()
    assert desk.shown("text") == [(SUMMARY,)]
    assert [failure.cause for failure in desk.updates[-1].unread] == ["HTTP 500"]
    paper.routes["/a"] = page(head='<link rel=canonical href="/bridge">')
    desk.round(30 * MINUTE)
    paper.routes["/feed"], paper.routes["/bridge"] = rss(item("/bridge", TITLE)), page()
    desk.round(MINUTE)
    assert desk.shown("text") == [(FULL,)]


def test_a_link_to_a_pdf_keeps_the_summary(desk, paper):
    paper.routes["/a"] = lambda request: web.Response(text=FULL, content_type="application/pdf")
    desk.round()
    assert desk.shown("text") == [(SUMMARY,)]


def test_one_article_by_two_feeds_tracking_tails_and_a_canonical_link(desk, paper):
    paper.routes["/other"] = rss(item("/a?utm_source=other", TITLE), item("/amp/a", TITLE))
    paper.routes["/amp/a"] = page(head='<link rel=canonical href="/a">')
    desk.add(f"{paper.url}/other")
    desk.round()
    assert desk.shown("url") == [(f"{paper.url}/a",)]
    desk.round(HOUR)
    assert paths(paper).count("/a") + paths(paper).count("/amp/a") == 3


def test_articles_that_share_a_title_stay_apart_with_or_without_links(desk, paper):
    unlinked = (
        f"<title>Morning briefing</title><description>{text}</description>" for text in PARAGRAPHS[:2]
    )
    paper.routes["/feed"] = rss(item("/1", "Morning briefing"), item("/2", "Morning briefing"), *unlinked)
    assert desk.round().articles == 4


def test_an_aggregator_credits_the_outlet_and_cannot_rewrite_it(serve, desk, paper):
    paper.routes["/feed"] = rss()
    aggregator = serve({"/feed": rss(item(f"{paper.url}/a", "Bridge! - The Courier"))})
    aggregator.routes["/copy"] = page(
        BODY * 2, f'<link rel=canonical href="{paper.url}/a">', "Bridge falls down"
    )
    desk.add(f"{aggregator.url}/feed")
    desk.round()
    aggregator.routes["/feed"] = rss(
        item(f"{paper.url}/a", "Bridge falls down"), item("/copy", "Bridge falls")
    )
    desk.round(MINUTE)
    assert desk.shown("source", "title") == [
        (f"127.0.0.1:{paper.port}", TITLE),
        (f"127.0.0.1:{aggregator.port}", "Bridge falls"),
    ]


def test_walls_keep_the_feeds_words_and_form_no_story(desk, paper):
    titles = {"/1": "Lynx seen in forest", "/2": "Cathedral bells ring again", "/3": "Herring quota agreed"}
    paper.routes["/feed"] = rss(*(item(path, title, NOW, f"{title}.") for path, title in titles.items()))
    paper.routes |= dict.fromkeys(titles, answer(302, Location="/consent"))
    paper.routes["/consent"] = page(
        "<p>We use cookies. Accept all to go on reading.</p>", title="Your privacy"
    )
    desk.round()
    assert set(desk.shown("url", "text")) == {
        (paper.url + path, f"{title}.") for path, title in titles.items()
    }
    assert len(desk.news.stories()) == 3


@pytest.mark.parametrize(("status", "stored"), [(302, "/feed"), (301, "/new"), (308, "/new")])
def test_only_a_permanent_redirect_changes_the_stored_address(desk, paper, status, stored):
    paper.routes |= {"/new": paper.routes["/feed"], "/feed": answer(status, Location="/new")}
    assert desk.round().articles == 1
    assert desk.news.sources()[0].url == paper.url + stored


def test_the_newest_etag_is_sent_after_a_restart(desk, paper):
    for etag in ('"1"', '"2"', '"2"'):
        headers = {"ETag": etag, "Last-Modified": formatdate(10**9, usegmt=True)}
        paper.routes["/feed"] = lambda request, headers=headers: web.Response(text=rss(), headers=headers)
        desk.round()
    asked = [request.headers.get("If-None-Match") for request in paper.log if request.path == "/feed"]
    assert asked[-3:] == [None, '"1"', '"2"']


def test_new_items_arrive_though_last_modified_lies_years_ahead(desk, paper):
    items = []

    def feed(request):
        status = 304 if "If-Modified-Since" in request.headers else 200
        return web.Response(status=status, text=rss(*items), headers={"Last-Modified": formatdate(2**32)})

    paper.routes["/feed"] = feed
    for path in ("/1", "/2"):
        items.append(item(path, TITLE))
        assert desk.round().articles == 1


def test_retry_after_holds_all_of_a_hosts_feeds_across_a_restart(desk, paper, tmp_path):
    desk.add(opml(tmp_path / "feeds.opml", f"{paper.url}/x", f"{paper.url}/y"))
    paper.routes |= dict.fromkeys(["/feed", "/x", "/y"], answer(429, Retry_After="3600"))
    paper.log.clear()
    desk.round()
    desk.round(10 * MINUTE)
    assert len(paper.log) == 2  # robots.txt and one feed
    assert {source.cause for source in desk.news.sources()} == {"asked to wait"}
    paper.routes |= dict.fromkeys(["/feed", "/x", "/y"], rss())
    assert desk.round(HOUR).failing == 0
    assert len(desk.updates[-1].recovered) == 3


def test_no_two_requests_to_a_host_are_closer_than_the_delay(serve, desk, tmp_path):
    routes = {f"/feed{n}": rss(item(f"/a{n}", TITLE), item("/gone", TITLE)) for n in range(3)}
    sites = [serve(routes | {"/a0": page(), "/a1": answer(302, Location="/a0")}) for _ in range(3)]
    desk.add(*(site.url + path for site in sites for path in routes))
    for site in sites:
        site.log.clear()
    desk.round(delay=0.1)
    for site in sites:
        assert len(site.log) == 9
        assert min(later.at - earlier.at for earlier, later in pairwise(site.log)) >= 0.1


def test_polling_follows_a_sources_output_and_backs_off(serve, desk):
    gaps = {"/busy": MINUTE, "/steady": 20 * MINUTE, "/slow": DAY}
    site = serve(
        {
            path: rss(*(item(f"{path}{n}", TITLE, NOW - n * gap) for n in range(1, 61)))
            for path, gap in gaps.items()
        }
    )
    desk.add(*(site.url + path for path in gaps), pages=False)

    def waits():
        desk.round()
        return [(source.next_poll - to_datetime(NOW)).total_seconds() / 60 for source in desk.news.sources()]

    assert waits() == [2, 10, 30]
    assert [source.items_a_day for source in desk.news.sources()] == [1440, 72, 1]
    site.routes.clear()
    assert [waits(), waits(), waits()] == [[4, 20, 60], [8, 40, 120], [16, 80, 120]]
    assert [len(update.failures) for update in desk.updates] == [0, 3, 3, 3]


def breaking(count, at, step=1):
    """Each is from an outlet of its own, since one outlet's like headlines would be routine."""
    voices = ["police", "rescuers", "doctors", "witnesses", "ministers", "unions", "engineers"]
    return [
        item(f"/crash{n}", f"Express train derails on Corvath viaduct, {voice} say", at - n * step)
        + f'<source url="https://{voice}.example/">{voice}</source>'
        for n, voice in enumerate(voices[:count])
    ]


@pytest.fixture
def wire(serve, desk):
    """A followed feed with a day of ordinary news behind it."""
    site = serve({"/feed": rss()})
    desk.add(f"{site.url}/feed", pages=False)
    desk.round()
    rows = invented_stream(120)
    for start in range(0, len(rows), 20):
        at = desk.now + 4 * HOUR
        site.routes["/feed"] = rss(
            *(item(f"/{row['id']}", row["title"], at) for row in rows[start : start + 20])
        )
        desk.round(4 * HOUR)
    desk.updates.clear()
    return site


def test_breaking_news_raises_one_burst_at_the_time_it_was_seen(desk, wire):
    wire.routes["/feed"] = rss(*breaking(7, desk.now + MINUTE))
    desk.round(10 * MINUTE)
    (burst,), (story,) = desk.updates[-1].bursts, desk.updates[-1].stories
    assert (burst.detected, burst.story) == (to_datetime(desk.now), story.id)
    wire.routes["/feed"] = wire.routes["/feed"].replace("Express", "Night")
    assert desk.round(MINUTE).revisions == 7
    assert desk.updates[-1].bursts == desk.updates[-1].stories == []


def test_a_live_feed_dated_only_by_the_day_can_burst(desk, wire):
    desk.round(DAY - desk.now % DAY + 10 * HOUR)
    wire.routes["/feed"] = rss(*breaking(7, desk.now - 10 * HOUR, step=0))
    desk.round(10 * MINUTE)
    assert len(desk.updates[-1].bursts) == 1


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "Asia/Kolkata", "America/Los_Angeles"])
@pytest.mark.parametrize(("days_ago", "bursts"), [(0, 1), (1, 0)])
def test_a_bare_day_is_live_to_its_end_in_the_sources_zone(desk, wire, zone, days_ago, bursts):
    desk.add(f"{wire.url}/feed", timezone=zone)
    evening = to_datetime(desk.now + DAY).astimezone(ZoneInfo(zone)).replace(hour=23, minute=0)
    desk.round(to_seconds(evening) - desk.now)
    day = (evening - timedelta(days=days_ago)).date().isoformat()
    wire.routes["/feed"] = re.sub("(?<=<pubDate>)[^<]+", day, rss(*breaking(7, desk.now)))
    assert desk.round(10 * MINUTE).articles == 7
    assert len(desk.updates[-1].bursts) == bursts
    assert desk.news.articles()[-1].published.astimezone(evening.tzinfo).date().isoformat() == day


def test_a_backfill_is_baseline_enough_for_a_burst_on_the_first_day(serve, desk):
    site = serve(
        {"/feed": rss(*(item(f"/{row['id']}", row["title"], NOW - DAY) for row in invented_stream(200)))}
    )
    desk.add(f"{site.url}/feed", pages=False)
    desk.round()
    site.routes["/feed"] = rss(*breaking(7, desk.now + MINUTE))
    desk.round(10 * MINUTE)
    (burst,) = desk.news.bursts()
    assert burst.observed >= 4


def test_a_story_is_told_of_when_it_gets_a_second_report_and_as_it_grows(desk, wire):
    told = []
    for count in range(1, 7):
        wire.routes["/feed"] = rss(*breaking(count, NOW + DAY))
        desk.round(MINUTE)
        told.append((len(desk.updates[-1].stories), len(desk.updates[-1].grown)))
    assert told == [(0, 0), (1, 0), (0, 0), (0, 0), (0, 1), (0, 0)]


@pytest.mark.parametrize("way", ["added", "outage", "watch was off"])
def test_catching_up_groups_articles_and_raises_no_burst(desk, wire, way):
    if way == "outage":
        wire.routes["/feed"] = answer(500)
        desk.round(MINUTE)
    desk.now += 7 * HOUR if way == "watch was off" else HOUR
    old = (item(f"/old{row['id']}", row["title"], desk.now - DAY) for row in invented_stream(193, seed=1))
    path = "/new" if way == "added" else "/feed"
    wire.routes[path] = rss(*breaking(7, desk.now), *old)
    desk.add(wire.url + path, pages=False)
    assert desk.round().articles == 200
    assert desk.updates[-1].bursts == []
    assert len({article.story for article in desk.news.search("corvath")}) == 1


def test_a_replay_sees_the_originals_and_the_logged_times(desk, wire, caplog):
    wire.routes["/new"] = rss(*breaking(7, desk.now))
    desk.add(f"{wire.url}/new", pages=False)
    desk.round(MINUTE)
    wire.routes["/new"] = wire.routes["/new"].replace("train derails on Corvath viaduct", "coffee prices")
    assert desk.round(MINUTE).revisions == 7
    before = outcome(desk.news)
    with caplog.at_level("INFO", "newshive"), Newshive(desk.path) as news:
        (key,) = news.add({"title": "Express train derails on Corvath viaduct, passengers say"}).keys
        assert news.article(key).story == before[0][-1].story
    assert "Another version" not in caplog.text


@pytest.mark.parametrize("step", ["_row", "_join"])
def test_a_crash_while_filing_loses_and_doubles_nothing(desk, paper, monkeypatch, step):
    paper.routes["/feed"] = rss(item("/a", TITLE), item("/b", TITLE))
    paper.routes["/b"] = page(head='<link rel=canonical href="/a">')
    with monkeypatch.context() as patch:
        patch.setattr(filing, step, None)
        with pytest.raises(TypeError):
            desk.round()
    paper.routes.clear()
    desk.round()
    assert desk.shown("text") == [(FULL,)]


def test_a_running_watch_notices_sources_come_and_go_and_polls_only_when_due(serve, desk):
    site = serve({"/feed": rss(item("/a", TITLE, NOW)), "/a": page(), "/other": rss()})
    stop = desk.start()
    desk.add(f"{site.url}/feed", f"{site.url}/other")
    until(lambda: "/a" in paths(site) and all(source.last_success for source in desk.news.sources()))
    desk.now += 10
    until(desk.news.articles)
    assert paths(site).count("/feed") == 2  # once by discovery
    desk.news.remove_sources(f"{site.url}/feed")
    desk.now += HOUR
    until(lambda: paths(site).count("/other") == 3)
    stop()
    assert paths(site).count("/feed") == 2


def test_a_stalled_page_holds_up_no_other_host_and_its_item_waits_only_so_long(serve, desk, paper):
    slow = serve({"/feed": rss(), "/b": lambda request: slow.stall()})
    desk.add(f"{slow.url}/feed")
    desk.round()
    slow.routes["/feed"] = rss(item("/b", "Ferries to be sold", NOW, SUMMARY))
    paper.routes |= {"/feed": rss(item("/c", "Tolls to rise", NOW)), "/c": page()}
    desk.now += HOUR
    stop = desk.start()
    until(lambda: "/b" in paths(slow) and "/c" in paths(paper))
    latest = desk.now + pace.PAGE_WAIT // 2

    def stored_as_time_passes(count=2):
        desk.now = min(desk.now + 1, latest)
        return len(desk.shown("title")) == count

    until(stored_as_time_passes)
    assert desk.shown("title")[-1] == ("Tolls to rise",)
    # The clock goes on ticking, since a leap that falls inside a filing would be the last thing it did.
    desk.now += pace.PAGE_WAIT
    latest = desk.now + pace.PAGE_WAIT
    until(lambda: stored_as_time_passes(3))
    stop()
    assert desk.shown("text")[-1] == (SUMMARY,)


ITALIAN = {
    "/1": "Lince avvistata nella foresta",
    "/2": "Campane del duomo suonano ancora",
    "/3": "Accordo sulle quote di pesca",
}
UNKNOWN_WALL = page(
    "<p>Questo contenuto è riservato a chi sostiene il nostro giornale. Scegli una delle offerte qui sotto, "
    "oppure entra con le tue credenziali per proseguire.</p>",
    title="Area riservata",
)


@pytest.mark.parametrize("wall", [UNKNOWN_WALL, answer(302, Location="/wall")], ids=["served", "redirect"])
def test_a_wall_in_unknown_words_loses_no_item_and_forms_no_story(desk, paper, wall):
    paper.routes["/feed"] = rss(*(item(path, title, NOW, f"{title}.") for path, title in ITALIAN.items()))
    paper.routes |= dict.fromkeys(ITALIAN, wall) | {"/wall": UNKNOWN_WALL}
    desk.round()
    assert set(desk.shown("url", "text")) == {(paper.url + path, f"{ITALIAN[path]}.") for path in ITALIAN}
    assert len(desk.news.stories()) == 3


def test_a_wall_that_goes_up_later_does_not_replace_the_text(desk, paper):
    desk.round()
    paper.routes["/a"] = UNKNOWN_WALL
    assert desk.round(HOUR).revisions == 0
    assert desk.shown("text") == [(FULL,)]


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("港口大桥重新开放", "经过十一个月的维修，港口大桥于周一恢复通车。"),
        ("बंदरगाह का पुराना पुल दोबारा खुला", "ग्यारह महीने की मरम्मत के बाद बंदरगाह का पुल सोमवार को खुला।"),
    ],
)
def test_a_short_article_in_another_script_is_no_wall(desk, paper, title, text):
    paper.routes["/feed"] = rss(item("/a", title, NOW))
    paper.routes["/a"] = page(f"<p>{text * 4}</p>", title=title)
    desk.round()
    assert desk.shown("text") == [(text * 4,)]


def test_different_articles_that_name_one_canonical_address_stay_apart_and_keep_their_edits(desk, paper):
    def publish(ending):
        texts = {title: " ".join([f"{title}."] * 4) + ending for title in ITALIAN.values()}
        for path, title in ITALIAN.items():
            paper.routes[path] = page(f"<p>{texts[title]}</p>", '<link rel=canonical href="/news">', title)
        return texts

    paper.routes["/feed"] = rss(*(item(path, title, NOW) for path, title in ITALIAN.items()))
    for ending in ("", " Aggiornato."):
        texts = publish(ending)
        desk.round(HOUR if ending else 0)
        assert dict(desk.shown("title", "text")) == texts


def test_an_article_that_comes_again_under_a_new_address_and_title_is_one(desk, paper):
    head = '<link rel=canonical href="/17">'
    paper.routes["/a"] = page(head=head)
    desk.round()
    paper.routes |= {
        "/feed": rss(item("/b", "Ferries run empty")),
        "/b": page(BODY, head, "Ferries run empty"),
    }
    assert desk.round(MINUTE).articles == 0


@pytest.mark.parametrize("seconds", ["999999999", "1e30"])
def test_an_absurd_crawl_delay_holds_for_a_day(desk, paper, seconds):
    paper.routes["/robots.txt"] = f"User-agent: *\nCrawl-delay: {seconds}"
    assert desk.round().all_failing
    del paper.routes["/robots.txt"]
    assert desk.round(DAY + MINUTE).articles == 1


@pytest.mark.parametrize("pages", [True, False])
def test_a_source_that_is_removed_and_added_again_doubles_nothing(desk, paper, pages):
    moved = page(head='<link rel=canonical href="/bridge">')
    paper.routes["/a"] = answer(500) if pages else moved
    desk.round()
    paper.routes["/a"] = moved
    desk.round(HOUR)
    desk.news.remove_sources(1)
    desk.add(f"{paper.url}/feed", pages=pages)
    desk.round(MINUTE)
    assert desk.shown("text") == [(FULL,)]
    paper.routes["/feed"] = rss(item("/a", "Bridge shuts again", NOW - MINUTE, SUMMARY))
    desk.round(MINUTE)
    assert desk.shown("title") == [("Bridge shuts again",)]


def test_items_without_links_do_not_double_when_their_feed_moves(desk, paper):
    first, second = (f'<title>Notice {n}</title><guid isPermaLink="false">{n}</guid>' for n in (1, 2))
    paper.routes["/feed"] = rss(first)
    desk.round()
    paper.routes |= {"/feed": answer(301, Location="/new"), "/new": rss(first)}
    desk.round(MINUTE)
    paper.routes["/new"] = rss(second, first)
    desk.round(MINUTE)
    assert desk.shown("title") == [("Notice 1",), ("Notice 2",)]


def test_retry_after_behind_a_redirect_holds_the_host_that_sent_it_for_watch_and_add(serve, desk, paper):
    busy = serve({"/feed": rss(), "/b": answer(429, Retry_After="36000")})
    desk.now = int(time.time())  # `add` goes by the wall clock.
    desk.add(f"{busy.url}/feed")
    paper.routes["/a"] = answer(302, Location=f"{busy.url}/b")
    desk.round()
    busy.log.clear()
    desk.round(10 * MINUTE)
    assert [source.status for source in desk.news.sources()] == ["ok", "failing"]
    assert [one.cause for one in desk.news.add_sources(busy.url, delay=0).failures] == ["asked to wait"]
    assert busy.log == []


def paywalled(title, canonical):
    notice = "<p>Subscribe to continue reading. Already a subscriber? Sign in to read the full article.</p>"
    return page(notice, f'<link rel=canonical href="{canonical}">', title)


@pytest.mark.parametrize("together", [True, False])
def test_a_paywalled_article_by_two_addresses_is_one(desk, paper, together):
    tailed, plain = item("/a?from=rss", TITLE, NOW, SUMMARY), item("/a", TITLE, NOW)
    paper.routes["/a"] = paywalled(TITLE, "/a")
    for items in ([tailed, plain] if together else [tailed], [tailed, plain]):
        paper.routes["/feed"] = rss(*items)
        desk.round(MINUTE)
    assert desk.shown("url", "text") == [(f"{paper.url}/a", SUMMARY)]


def test_paywalled_articles_that_name_one_canonical_address_stay_apart(desk, paper):
    paper.routes["/feed"] = rss(*(item(path, title, NOW) for path, title in ITALIAN.items()))
    paper.routes |= {path: paywalled(title, "/news") for path, title in ITALIAN.items()}
    assert desk.round().articles == 3
