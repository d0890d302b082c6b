"""The dashboard as an analyst uses it, in Chromium."""

import os
import re
import shutil
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from dashboard_support import copy_of, every_page, served, with_markup
from playwright.sync_api import expect, sync_playwright

from newshive import Newshive

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MS = 60_000
PHONE = {"width": 360, "height": 740}
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def open_page(browser):
    """A request to another host, a breach of the content policy or a script's error fails the test."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    def open_(db, path="/", **options):
        url = stack.enter_context(served(db)).url
        context = stack.enter_context(browser.new_context(base_url=url, **{"timezone_id": "UTC"} | options))
        context.set_default_timeout(PATIENCE_MS)
        context.route(re.compile(f"^(?!{re.escape(url)}/)"), refuse)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        page.goto(path)
        return page

    with ExitStack() as stack:
        yield open_
    assert not faults


@pytest.fixture
def db(sample_db, tmp_path):
    return copy_of(sample_db, tmp_path)


@pytest.fixture
def monday(sample, tmp_path):
    """The news up to the morning of the derailment, and what is still to come."""

    def let_time_pass(until="2032"):
        news.add(row for row in sample[news.overview().articles :] if row["published"] < until)

    with Newshive(tmp_path / "news.db") as news:
        let_time_pass("2031-03-10T09")
        yield tmp_path / "news.db", let_time_pass


def link(within, name):
    return within.get_by_role("link", name=re.compile(name)).first


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def region(page, name):
    return page.get_by_role("region", name=name)


def story_about(db, words):
    with Newshive(db) as news:
        return news.story(news.search(words)[0].story)


def come_back_later(page):
    (looked,) = (cookie for cookie in page.context.cookies() if cookie["name"].startswith("looked"))
    page.context.add_cookies([looked | {"value": re.sub(r"\d+$", "1000000000", looked["value"])}])
    page.goto("/")


def test_the_analysts_morning(open_page, monday):
    db, let_time_pass = monday
    page = open_page(db)
    link(region(page, "Topics"), "Kessmouth").click()
    press(page, "Follow")
    expect(page.get_by_role("button", name="Unfollow")).to_be_visible()

    let_time_pass()
    come_back_later(page)
    since = region(page, "Since your last visit").get_by_role("listitem")
    expect(since.first).to_contain_text(re.compile(r"new\s+.*Corvath"))
    expect(region(page, "Following")).to_contain_text(re.compile("arrest|Fraud"))
    grown = region(page, "Following").locator("[data-item] a").all_inner_texts()
    with page.expect_download() as download:
        link(page, "Brief").click()
    assert region(page, "Following").locator("h3").inner_text() in download.value.path().read_text()
    link(page, "All that grew here since your last visit").click()
    expect(page.locator(".headline").first).to_have_text(grown[0])
    page.go_back()

    link(region(page, "Bursts"), "Corvath").click()
    first = region(page, "Who had it first").get_by_role("listitem").first
    expect(first).to_contain_text(re.compile(r"Ostrevia Wire\s+first\s+10 Mar, 14:12"))
    expect(region(page, "Who copied")).to_contain_text("by Northland Observer")
    reprint = page.locator(".piece details a").first
    expect(reprint).to_be_hidden()
    page.locator(".piece summary").first.click()
    reprint.click()
    expect(region(page, "Why it is here")).to_contain_text("It is a reprint of")

    page.goto("/")
    press(page, "Mark as seen")
    expect(region(page, "Since your last visit")).to_contain_text("No story has grown")


def test_marking_as_seen_keeps_what_was_not_shown(open_page, monday):
    db, let_time_pass = monday
    page = open_page(db)
    let_time_pass(until="2031-03-10T14")
    come_back_later(page)
    let_time_pass()
    press(page, "Mark as seen")
    expect(region(page, "Since your last visit")).to_contain_text("Corvath")


def test_news_arrives_without_moving_what_is_being_read(open_page, monday):
    db, let_time_pass = monday
    page = open_page(db)
    page.evaluate("document.fonts.ready")
    page.evaluate("scrollTo(0, 200)")
    places = "all => all.map(each => [each.textContent, each.getBoundingClientRect().y])"
    before = page.locator(".headline").evaluate_all(places)
    let_time_pass()
    expect(page.locator("[data-figures=stream]")).to_contain_text("155 articles")
    assert page.locator(".headline").evaluate_all(places) == before
    page.get_by_role("button", name=re.compile("new bursts?, .* Show")).click()
    expect(region(page, "Bursts")).to_contain_text("Corvath")


def test_updates_resume_on_sliding_back_to_the_present(open_page, monday):
    db, let_time_pass = monday
    page = open_page(db, "/?as_of=2031-03-08T12:00")
    page.get_by_role("slider").press("End")
    expect(page.get_by_role("main")).not_to_contain_text("as it was known")
    let_time_pass()
    expect(page.locator("[data-figures=stream]")).to_contain_text("155 articles")


def test_going_back_in_time_in_the_readers_zone(open_page, db):
    page = open_page(db, timezone_id="Asia/Tokyo")
    expect(page.get_by_role("heading", level=1)).to_have_text("Thursday 13 March 2031")
    page.get_by_label("As known at").fill("2031-03-10T23:20")
    press(page, "Go")
    expect(page.get_by_role("main")).to_contain_text("the latest at 23:12")
    link(page.get_by_role("navigation", name="Sections"), "Stories").click()
    expect(page.get_by_role("main")).to_contain_text("as it was known at 10 Mar 2031, 23:20")
    expect(page.get_by_role("main")).not_to_contain_text("arrest")

    page.go_back()
    page.get_by_role("slider").press("End")
    expect(region(page, "Bursts")).to_contain_text("Teskey")


def test_searching_and_downloading_by_keyboard(open_page, db):
    page = open_page(db)
    page.keyboard.press("Tab")
    expect(link(page, "Skip to the content")).to_be_focused()
    page.keyboard.type("/derailment")
    page.keyboard.press("Enter")
    page.get_by_label("Outlet").fill("Radio Meridel")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("Meridel"))
    with page.expect_download() as download:
        link(page, "CSV").press("Enter")
    rows = download.value.path().read_text("utf-8-sig").splitlines()[1:]
    assert len(rows) == page.locator(".article").count() > 0
    assert all("Radio Meridel" in row for row in rows)
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(region(page, "Why it is here")).to_be_visible()


@pytest.mark.parametrize("path", ["/stories/s1", "/topics/t1"])
def test_renaming(open_page, db, path):
    page = open_page(db, path)
    heading = page.get_by_role("heading", level=1)
    before = heading.inner_text()
    page.get_by_text("Rename", exact=True).click()
    page.get_by_label("Name", exact=True).fill("The <b>docks</b>")
    press(page, "Save the name")
    expect(heading).to_have_text("The <b>docks</b>")
    press(page, "Undo")
    expect(heading).to_have_text(before)


def test_merging(open_page, db):
    fruit, talks = story_about(db, "fruit rots"), story_about(db, "mediator")
    page = open_page(db, f"/stories/{fruit.id}")
    page.get_by_text("Merge", exact=True).click()
    page.get_by_label("Merge this story into").select_option(talks.id)
    press(page, "Merge them")
    expect(page.locator(".totals dd").first).to_have_text(str(fruit.articles + talks.articles))
    page.goto(f"/stories/{fruit.id}")
    assert page.url.endswith(talks.id)
    link(page, "Corrections").click()
    press(page, "Undo")
    expect(page.get_by_role("main")).to_contain_text("undone")
    assert story_about(db, "fruit rots") == fruit


@pytest.mark.parametrize("elsewhere", [False, True], ids=["to a new story", "to another"])
def test_moving(open_page, db, elsewhere):
    crash, lynx = story_about(db, "vigil"), story_about(db, "lynx")
    page = open_page(db, f"/stories/{crash.id}")
    page.get_by_role("checkbox", name="holds vigil").check()
    page.locator(".moving").get_by_label("by its id").fill(lynx.id if elsewhere else "")
    press(page, "Move")
    expect(page.get_by_role("checkbox")).to_have_count(1 + elsewhere * lynx.articles)
    expect(page.get_by_role("checkbox", name="holds vigil")).to_be_visible()
    press(page, "Undo")
    expect(page.get_by_role("main")).to_contain_text("Undone")
    assert story_about(db, "vigil") == crash


def test_a_mistyped_id_leads_back_to_the_form(open_page, db):
    page = open_page(db, f"/stories/{story_about(db, 'vigil').id}")
    page.get_by_role("checkbox", name="holds vigil").check()
    page.locator(".moving").get_by_label("by its id").fill("s9999")
    press(page, "Move")
    expect(page.get_by_role("alert")).to_contain_text("no story has the id “s9999”")
    expect(page.get_by_role("checkbox", name="holds vigil")).to_be_checked()


def test_a_story_is_unmuted_with_its_topic(open_page, db):
    story = story_about(db, "mayoral")
    with Newshive(db) as news:
        news.corrections.mute(story.topic)
    page = open_page(db, f"/stories/{story.id}")
    press(page, "Unmute its topic")
    expect(page.get_by_role("button", name="Mute", exact=True)).to_be_visible()
    assert page.url.endswith(story.id)


def test_muting(open_page, db):
    page = open_page(db, f"/topics/{story_about(db, 'mayoral').topic}")
    topic = page.url
    press(page, "Mute")
    expect(page.get_by_role("button", name="Unmute")).to_be_visible()
    page.goto("/")
    expect(page.get_by_role("main")).not_to_contain_text("mayoral")
    page.goto(topic)
    press(page, "Unmute")
    expect(page.get_by_role("button", name="Mute", exact=True)).to_be_visible()
    page.goto("/")
    expect(page.get_by_role("main")).to_contain_text("mayoral")


def test_a_rule_is_tried_and_then_saved(open_page, db, serve):
    with Newshive(db) as news:
        news.alerts.connect("desk", f"json://127.0.0.1:{serve({}).port}")
    page = open_page(db, "/alerts")
    page.get_by_label("With the words").fill("viaduct")
    press(page, "Backtest")
    expect(region(page, "Backtest")).to_contain_text("would have raised 1 alert")
    press(page, "Save this rule")
    expect(region(page, "Rules")).to_contain_text("Bursts with viaduct")
    press(page, "Remove")
    expect(region(page, "Rules")).to_contain_text("No rules yet")


def test_sources_are_imported_and_removed(open_page, tmp_path):
    page = open_page(tmp_path / "news.db")
    opml = b'<opml><body><outline text="The Courier" xmlUrl="https://courier.example/rss"/></body></opml>'
    page.get_by_label("OPML file").set_input_files({"name": "a.opml", "mimeType": "text/xml", "buffer": opml})
    press(page, "Import")
    expect(page.get_by_role("table")).to_contain_text("The Courier")
    assert not Axe().run(page).response["violations"]
    press(page, "Remove The Courier")
    expect(page.get_by_role("main")).to_contain_text("Nothing is followed yet")


def test_markup_in_the_news_does_nothing(open_page, sample, tmp_path):
    with Newshive(db := tmp_path / "news.db") as news:
        news.add(with_markup(sample))
    page = open_page(db, bypass_csp=True)  # The escaping must hold by itself.
    for path in every_page(db):
        page.goto(path)
        assert page.title().endswith("newshive")
        assert page.locator("main img, main script").count() == 0


@pytest.mark.parametrize(
    "options", [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE}], ids=["desk", "phone"]
)
def test_every_page_passes_axe_and_fits_the_screen(open_page, db, options):
    page = open_page(db, **options)
    for path in every_page(db):
        assert page.goto(path).ok
        found = Axe().run(page).response["violations"]
        assert not [(each["id"], each["nodes"][0]["html"]) for each in found], path
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
    assert page.locator("header nav").evaluate("nav => nav.scrollWidth <= nav.clientWidth")
