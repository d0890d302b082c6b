"""The JSON API, the feeds and the pages, over a real socket."""

import csv
import io
import json
import re
from datetime import timedelta
from urllib.parse import quote

import feedparser
import pytest
from dashboard_support import MARKUP, copy_of, every_page, served, with_markup
from hypothesis import example, given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser
from web_support import answer, item, rss

from newshive import Newshive, Rule, demo
from newshive.formats import to_json


@pytest.fixture(scope="module")
def web(sample_db, tmp_path_factory):
    with served(copy_of(sample_db, tmp_path_factory.mktemp("web"))) as client:
        yield client


@pytest.fixture
def own(sample_db, tmp_path):
    """The sample, served and open, for a test that changes it."""
    with served(copy_of(sample_db, tmp_path)) as client, Newshive(client.db) as news:
        yield client, news


@pytest.fixture
def empty(tmp_path):
    with served(tmp_path / "news.db") as client:
        yield client


@pytest.fixture(scope="module")
def marked_up(sample, tmp_path_factory):
    db = tmp_path_factory.mktemp("markup") / "news.db"
    with Newshive(db) as news:
        news.add(with_markup(sample))
        news.corrections.rename(news.topics()[0].id, MARKUP[:40])
    with served(db) as client:
        yield client


def texts(html, selector):
    return [" ".join(node.text().split()) for node in LexborHTMLParser(html).css(selector)]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


@pytest.mark.parametrize("kind", ["stories", "topics", "bursts", "articles"])
def test_pages_of_a_listing_add_up_to_what_python_gives(web, sample_news, kind):
    found, following = [], f"/api/{kind}?limit={1 if kind in ('topics', 'bursts') else 17}"
    while following:
        page = web.ask(following)
        found += json.loads(page.text)
        following = page.headers["link"] and re.fullmatch('<(.*)>; rel="next"', page.headers["link"])[1]
    expected = list(getattr(sample_news, kind)(limit=None))
    assert len(expected) > 1
    assert found == json.loads(to_json(expected))
    assert len(rows_of(web.ask(f"/api/{kind}?format=csv").text)) == len(expected)


def test_since_all_reaches_back_to_the_start(web, sample):
    assert web.json("/api/brief?since=all")["articles"] == len(sample)
    assert web.json("/api/growth?since=all") == web.json("/api/growth?since=a0") != []
    assert "last visit" not in web.html("/growth?since=all")


def test_corrections_come_in_pages(sample_db, tmp_path):
    with served(copy_of(sample_db, tmp_path)) as web:
        for name in "abc":
            web.ask("/api/corrections/rename", "POST", send={"id": "s1", "name": name}, status=201)
        assert [one["id"] for one in web.json("/api/corrections?limit=1&offset=1")] == ["c2"]
        assert "offset=2" in web.ask("/api/corrections?limit=2").headers["link"]


def test_the_past_holds_only_what_was_known(web):
    assert web.json("/api/search?q=derailment")
    assert web.json("/api/search?q=derailment&as_of=2031-03-09") == []
    assert web.json("/api/bursts?as_of=2031-03-09") == []
    now, then = (LexborHTMLParser(web.html(f"/?as_of={day}")).css(".headline") for day in ("", "2031-03-09"))
    assert any("Corvath" in headline.text() for headline in now)
    assert then
    assert not any("Corvath" in headline.text() for headline in then)


def test_every_documented_call_without_an_id_answers(web):
    paths = web.json("/api/openapi.json")["paths"]
    assert {"/api/stories", "/api/topics", "/api/bursts", "/api/search", "/healthz"} <= paths.keys()
    for path, calls in paths.items():
        if "get" in calls and "{" not in path:
            web.ask(f"{path}?q=strike")


def test_no_link_on_any_page_is_broken_or_loads_from_elsewhere(web):
    links = set()
    for path in every_page(web.db):
        page = LexborHTMLParser(web.html(path))
        loaded = [tag.attributes.get("src") or tag.attributes["href"] for tag in page.css("[src], link")]
        assert all(re.match("/[^/]", address) for address in loaded)
        links |= {tag.attributes["href"].partition("#")[0] for tag in page.css("a[href^='/']")}
    of_each_shape = {re.sub(r"\d+|(?<=q=).*", "", link): link for link in sorted(links)}
    assert len(of_each_shape) > 40
    for link in of_each_shape.values():
        assert web.ask(link, status=None).status in (200, 303), link


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/stories?since=soon", 400, "is not a time"),
        ("/stories?as_of=soon", 400, "is not a time"),
        ("/stories?offset=-1", 422, "offset"),
        ("/stories/s99999", 404, "no story s99999"),
        ("/stories/t1", 404, "not a story"),
        ("/bursts?scope=odd", 422, "scope"),
        ("/nowhere", 404, "nothing at this address"),
    ],
)
def test_mistakes_are_explained_as_json_and_as_a_page(web, path, status, cause):
    assert cause in web.json(f"/api{path}", status=status)["detail"]
    assert cause in web.html(path, status=status)


@pytest.mark.parametrize("moment", ["0001-01-01T00:00", "9999-12-31", "2031-03-01", "a0", "a7", "2d"])
def test_the_front_page_can_go_to_any_moment(web, moment):
    assert "as it was known" in web.html(f"/?as_of={moment}", cookie="zone=Asia%2FTokyo")


@given(st.text())
@example('" OR 1=1 -- NEAR(a b) title:* ^\x00')
@example(MARKUP)
def test_any_search_is_answered(web, words):
    assert web.ask(f"/api/search?q={quote(words)}", status=None).status in (200, 400)
    assert not LexborHTMLParser(web.html(f"/search?q={quote(words)}")).css("main img, main script")


def test_chinese_is_found(empty):
    with Newshive(empty.db) as news:
        news.add([{"title": "四川发生强烈地震，救援正在进行"}, {"title": "央行宣布降息"}])
    assert [found["key"] for found in empty.json(f"/api/search?q={quote('地震')}")] == ["a1"]
    assert "四川发生强烈地震" in empty.html(f"/search?q={quote('地震')}")
    for undated in ("/", "/stories/s1", "/articles/a1", "/hive", "/feeds/stories.atom?since=all"):
        assert "四川" in empty.html(undated)


def test_article_text_stays_text_in_pages_and_charts(marked_up):
    showing = 0
    for path in every_page(marked_up.db):
        html = marked_up.html(path)
        page = LexborHTMLParser(html)
        assert not page.css("main img, main script, [onerror], [href^=javascript]"), path
        assert not {"\x1b", "\u202e"} & set(html)
        showing += '<img src=x onerror="document.title=1">' in page.css_first("main").text()
    assert showing >= 15


@pytest.mark.parametrize("kind", ["stories", "bursts"])
def test_article_text_stays_text_in_feeds(marked_up, kind):
    feed = feedparser.parse(marked_up.ask(f"/feeds/{kind}.atom").text.encode())
    assert (feed.version, feed.bozo) == ("atom10", False)
    assert len({entry.id for entry in feed.entries}) == len(feed.entries) > 0
    assert feed.entries[0].title_detail.type == "text/plain"
    assert "<img src=x" in feed.entries[0].title
    marked_up.html(feed.entries[0].link)


@pytest.mark.parametrize("path", ["stories?", "bursts?", "articles?", "search?q=strike", "growth?"])
def test_no_csv_cell_is_a_formula(marked_up, path):
    cells = [cell for row in rows_of(marked_up.ask(f"/api/{path}&format=csv").text) for cell in row.values()]
    assert any(cell.startswith("'=") for cell in cells)
    assert not [cell for cell in cells if cell.startswith(("=", "@", "+", "-"))]


def test_only_web_addresses_are_links(empty):
    with Newshive(empty.db) as news:
        urls = ["https://paper.example/a", "javascript:alert(1)", "data:text/html,x", "//paper.example/b"]
        news.add({"title": f"Ferry sinks, says witness {n}", "url": url} for n, url in enumerate(urls))
    page = LexborHTMLParser(empty.html("/search?q=ferry"))
    outward = [link.attributes["href"] for link in page.css("main a")]
    assert [href for href in outward if not re.match("/[^/]", href)] == urls[:1]


def test_times_are_in_the_readers_zone(web):
    assert ">5 Mar 2031, 05:40<" in web.html("/articles/a1")
    assert ">5 Mar 2031, 14:40<" in web.html("/articles/a1", cookie="zone=Asia%2FTokyo")
    assert ">5 Mar 2031, 05:40<" in web.html("/articles/a1", cookie="zone=../nowhere")
    assert "as_of=2031-03-09T03:00:00Z" in web.html("/?as_of=2031-03-09T12:00", cookie="zone=Asia%2FTokyo")


def test_an_empty_database_leads_to_adding_sources(empty):
    assert "Add your first source" in empty.html("/")
    for path in ("/bursts", "/stories", "/topics", "/growth", "/hive", "/alerts?on=burst", "/search?q=a"):
        empty.html(path)


def test_failing_sources_are_not_a_quiet_day(empty, serve):
    site = serve({"/feed": rss(item("/a", "Harbour bridge reopens", 10**9))})
    with Newshive(empty.db) as news:
        news.add_sources(f"{site.url}/feed", pages=False, delay=0)
        news.watch(once=True, delay=0)
        assert empty.json("/healthz") == {"status": "ok"}
        assert "Still learning" in empty.html("/")
        before = empty.ask("/pulse").text
        site.routes["/feed"] = answer(500)
        news.watch(once=True, delay=0)
    assert empty.ask("/pulse").text != before
    assert "Every source is failing" in empty.html("/")
    assert "answered 500" in empty.html("/sources")
    assert empty.json("/healthz", status=503) == {"status": "failing"}


def test_a_stopped_watch_is_not_a_quiet_day(empty, serve):
    site = serve({"/feed": rss(item("/a", "Harbour bridge reopens", 10**9))})
    with Newshive(empty.db) as news:
        news.add_sources(f"{site.url}/feed", pages=False, delay=0)
        news.watch(once=True, delay=0, clock=lambda: 10**9)
        assert "not being polled" in empty.html("/")
        news.watch(once=True, delay=0)
    assert "not being polled" not in empty.html("/")


def test_a_form_reaches_no_private_address(empty, serve):
    site = serve({"/feed": rss(item("/a", "Harbour bridge reopens"))})
    assert "loopback" in empty.html("/sources", "POST", form={"address": f"{site.url}/feed"}, status=400)
    done = empty.json("/api/sources", "POST", send={"addresses": [f"{site.url}/feed"]})
    assert (done["added"], len(done["failures"])) == ([], 1)
    with Newshive(empty.db) as news:
        opml = f'<opml><body><outline xmlUrl="{site.url}/feed"/></body></opml>'
        news.add_sources(opml.encode(), trusted=False)
        assert news.watch(once=True, delay=0).all_failing
    assert not site.log


def test_a_form_reads_no_file(empty, tmp_path):
    (file := tmp_path / "feeds.opml").write_text('<opml><outline xmlUrl="https://paper.example/rss"/></opml>')
    assert "neither" in empty.html("/sources", "POST", form={"address": file}, status=400)
    assert empty.json("/api/sources") == []


def test_rules_are_kept_and_secrets_are_not_shown(empty, serve):
    with Newshive(empty.db) as news:
        news.alerts.connect("desk", f"json://ann:hunter2@127.0.0.1:{serve({}).port}/sesame")
        news.alerts.test()
    rule = empty.json("/api/rules", "POST", send={"words": "ferry", "to": ["desk"]}, status=201)
    shown = "".join(empty.html(path) for path in ("/alerts", "/api/rules", "/api/channels", "/api/outbox"))
    assert "Bursts with ferry" in shown
    assert not re.search("hunter2|sesame", shown)
    empty.json(f"/api/rules/{rule['id']}", "DELETE")
    assert empty.json("/api/rules") == []


def test_each_correction_is_made_and_undone(sample_db, tmp_path):
    orders = {
        "rename": {"id": "s1", "name": "The docks"},
        "merge": {"ids": ["s3"], "into": "s1"},
        "move": {"articles": ["a1"]},
        "mute": {"id": "s1"},
    }
    with served(copy_of(sample_db, tmp_path)) as web:
        before = web.json("/api/stories/s1")
        for kind, order in orders.items():
            made = web.json(f"/api/corrections/{kind}", "POST", send=order, status=201)
            assert web.json("/api/stories/s1") != before
            assert web.json(f"/api/corrections/{made['id']}", "DELETE")["undone"]
            assert web.json("/api/stories/s1") == before


def test_the_pulse_changes_with_each_correction_and_undoing(own):
    web, news = own
    pulses = [web.ask("/pulse").text]
    for change in (news.corrections.mute, lambda _: news.corrections.undo()) * 2:
        change("s1")
        pulses.append(web.ask("/pulse").text)
    assert len(set(pulses)) == 5


def test_a_renamed_story_has_its_name_on_its_burst(own):
    web, news = own
    burst = news.bursts(largest=True)[0]
    news.corrections.rename(burst.story, "The crash")
    assert texts(web.html("/bursts"), f"[data-burst={burst.id}] h3") == ["The crash"]
    assert news.burst(burst.id) == burst


def test_an_ongoing_burst_is_on_the_front_page_whatever_the_period(web, sample_news):
    raised = sample_news.bursts(largest=True)[0]
    moments = (raised.detected + timedelta(hours=hours) for hours in range(7, 24))
    then = next(moment for moment in moments if sample_news.burst(raised.id, as_of=moment).ongoing)
    assert raised not in sample_news.bursts(since="6h", as_of=then)
    assert texts(web.html(f"/?since=6h&as_of={then:%FT%R}"), f"[data-burst={raised.id}] .tag") == ["ongoing"]


def test_the_front_page_says_what_it_has_no_room_to_follow(own, serve):
    web, news = own
    news.alerts.connect("desk", f"json://127.0.0.1:{serve({}).port}")
    for story in news.stories(limit=10):
        news.alerts.add(Rule(story=story.id))
    page = web.html("/")
    assert len(texts(page, ".following h3")) == 8
    assert "no room for 2 more" in page


def test_a_followed_story_shows_what_it_has_gained(empty, sample):
    def following(*cookies):
        page = empty.html("/", cookie="; ".join(cookies))
        return " ".join(texts(page, ".following li")), texts(page, ".following [data-article] a")

    def cookie_from(answer):
        return answer.headers["set-cookie"].partition(";")[0]

    with Newshive(empty.db) as news:
        news.add(row for row in sample if row["published"] < "2031-03-10T15")
        story, mark = news.search("Corvath")[0].story, news.overview().mark
        followed = cookie_from(empty.ask("/follow", "POST", form={"id": story}, status=303))
        seen = cookie_from(empty.ask("/seen", "POST", form={"mark": mark.partition("e")[0]}, status=303))
        assert "Nothing new since your last visit" in following(followed, seen)[0]
        news.add(row for row in sample if row["published"] < "2031-03-11T16")
        reports = [one.title for one in news.articles(story=story) if not one.reprint_of]
        for since, cookies in ((mark, (followed, seen)), ("24h", (followed,))):
            [gained] = (one.gained for one in news.growth(since, limit=None) if one.story.id == story)
            told, headlines = following(*cookies)
            assert f"+{gained} " in told
            assert headlines == reports[::-1][: min(2, gained)]


def test_an_outlet_that_was_days_late_is_said_to_be(empty):
    with Newshive(empty.db) as news:
        for source, day in (("Courier", 10), ("Herald", 13)):
            news.add({"title": "Ferry sinks off Corvath", "source": source, "published": f"2031-03-{day}"})
    assert ", 3 days later" in empty.html("/stories/s1")


def test_the_hive_shows_the_agents_after_the_demo(empty):
    with Newshive(empty.db) as news:
        demo.load(news)
        page, worked = empty.html("/hive"), news.hive()
        demo.load(news)
        assert news.hive() == worked
    assert texts(page, ".legend li") == ["Foraging", "Dancing", "Observing"]
    assert texts(page, "li a.headline")[0] == worked.dances[0].word
    assert "grouped by the adaptive method" in page


def test_the_cells_of_the_hive_bear_their_stories_titles(web, sample_news):
    page = web.html("/hive?since=7d")
    for story in sample_news.stories(since="7d", limit=5):
        lines = texts(page, f"a[href='/stories/{story.id}'] text.title")
        assert lines
        assert story.title.startswith(lines[0])
