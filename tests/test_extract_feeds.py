"""Feeds, sitemaps and OPML."""

import gzip
import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from web_support import benchmark, data_folder, rss, sitemap

from newshive.errors import ExtractError
from newshive.extract import Entry, Subscription, extract_feed, extract_sitemap, read_opml, write_opml

NOON = int(datetime(2024, 3, 4, 12, tzinfo=UTC).timestamp())
URL = "https://courier.example/feed"
SUMMARY = "<p>Open <b>at last</b>.</p><script>x()</script><p>Fish &amp; chips.</p>"
FORMS = {
    "rss": rss(
        "<title>Q&amp;A: is 1 &lt; 2?</title><link>/a?utm_source=rss</link><guid>7</guid>"
        f"<description><![CDATA[{SUMMARY}]]></description><pubDate>Mon, 04 Mar 2024 12:00:00 GMT</pubDate>"
    ),
    "atom": '<feed xmlns="http://www.w3.org/2005/Atom"><title>The Courier</title><entry><id>7</id>'
    '<title>Q&amp;A: is 1 &lt; 2?</title><link href="/a"/><published>2024-03-04T12:00:00Z</published>'
    f'<content type="html"><![CDATA[{SUMMARY}]]></content></entry></feed>',
    "json": json.dumps(
        {
            "version": "https://jsonfeed.org/version/1.1",
            "title": "The Courier",
            "items": [
                {
                    "id": 7,
                    "url": "/a",
                    "title": "Q&A: is 1 < 2?",
                    "content_html": SUMMARY,
                    "date_published": "2024-03-04T12:00:00Z",
                },
                None,
            ],
        }
    ),
}


def entry(item, **options):
    return extract_feed(rss(item).encode(), URL, **options).entries[0]


@pytest.mark.parametrize("form", FORMS)
def test_each_format_reads_alike(form):
    feed = extract_feed(FORMS[form].encode(), URL)
    assert feed.title == "The Courier"
    assert feed.entries == (
        Entry(
            url="https://courier.example/a",
            id="7",
            title="Q&A: is 1 < 2?",
            text="Open at last.\n\nFish & chips.",
            published=NOON,
            outlet="courier.example",
        ),
    )


@pytest.mark.parametrize(
    "time", ["07:00:00 EST", "04:00:00 PST", "14:00:00 CEST", "19:00:00 GMT+7", "17:30:00 +05:30", "21:00:00"]
)
@pytest.mark.parametrize("weekday", ["Mon", "lun"])
def test_dates_give_the_right_instant(weekday, time):
    item = f"<pubDate>{weekday}, 04 Mar 2024 {time}</pubDate>"
    assert entry(item, zone=ZoneInfo("Asia/Tokyo")).published == NOON


@pytest.mark.parametrize(
    "date", ["soon", "", "03/04/2024", "Mon, 04 Mar 2024 12:00:00 XYZ", "12:00", "031231"]
)
def test_an_unreadable_date_is_not_made_up(date):
    assert entry(f"<title>A</title><pubDate>{date}</pubDate>").published is None


def test_an_aggregator_credits_the_outlet():
    source = '<source url="https://www.herald.example">Herald</source>'
    assert entry("<link>https://www.herald.example/a</link>").outlet == "herald.example"
    assert entry(f"<link>https://courier.example/out/1</link>{source}").outlet == "herald.example"
    assert entry(f"<link>https://post.example/a</link>{source}").outlet == "post.example"


def test_an_id_that_is_no_address_is_not_a_link():
    assert entry("<title>A</title><guid>1234</guid>").url is None


def test_the_name_of_a_file_is_not_opened(tmp_path):
    (tmp_path / "feed.xml").write_text(FORMS["rss"])
    with pytest.raises(ExtractError):
        extract_feed(bytes(tmp_path / "feed.xml"))


@pytest.mark.parametrize("read", [extract_feed, extract_sitemap, read_opml])
@pytest.mark.parametrize("data", [b"", b"<html><p>Sorry</p></html>", b'{"a": 1}', b"{", b"\x1f\x8bjunk"])
def test_another_kind_of_document_is_refused(read, data):
    with pytest.raises(ExtractError):
        read(data)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(list(FORMS.values())), st.integers(0, 300), st.integers(0, 40), st.binary(max_size=6))
def test_a_damaged_feed_gives_storable_entries_or_a_refusal(form, start, length, junk):
    try:
        feed = extract_feed(form.encode()[:start] + junk + form.encode()[start + length :], URL)
    except ExtractError:
        return
    assert all(b"\0" not in f"{item.id}{item.title}{item.text}".encode() for item in feed.entries)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_news_sitemap(pack):
    url = "https://courier.example/a?x=1&y=2"
    found = extract_sitemap(pack(sitemap(url).encode()))
    assert found.is_news
    assert found.entries == (
        Entry(
            url=url,
            title="Bridge reopens",
            published=NOON - 3600,
            updated=NOON + 12 * 3600,
            outlet="courier.example",
        ),
    )


def test_an_index_lists_the_newest_first():
    parts = "".join(
        f"<sitemap><loc>/{day}.xml</loc><lastmod>2024-03-0{day}</lastmod></sitemap>" for day in "132"
    )
    found = extract_sitemap(f"<sitemapindex>{parts}</sitemapindex>".encode(), URL)
    assert [part.url for part in found.sitemaps] == [f"https://courier.example/{day}.xml" for day in "321"]


def test_a_sitemap_can_neither_fill_the_memory_nor_read_a_file(tmp_path):
    with pytest.raises(ExtractError, match="50 MB"):
        extract_sitemap(gzip.compress(b" " * 51 * 2**20, 1))
    (tmp_path / "note").write_text("private")
    entity = f'<!DOCTYPE urlset [<!ENTITY x SYSTEM "{(tmp_path / "note").as_uri()}">]>'
    assert (
        extract_sitemap((entity + sitemap("https://a.example/&x;")).encode()).entries[0].url
        == "https://a.example/"
    )


def test_opml_is_read_from_folders_and_written_back():
    opml = b"""<opml><body><outline text="News">
        <outline text="A &amp; B" xmlUrl="https://a.example/f?x=1&y=2" htmlUrl="https://a.example"/>
        <outline title="C" xmlurl="feed://c.example/rss"/><outline xmlUrl="http://c.example/rss"/>
        <outline xmlUrl="ftp://d.example/rss"/></outline></body></opml>"""
    feeds = (
        Subscription("https://a.example/f?x=1&y=2", "A & B", "https://a.example/"),
        Subscription("http://c.example/rss", "C"),
    )
    assert read_opml(opml) == read_opml(write_opml(feeds)) == feeds


def test_real_feeds_are_right():
    results = benchmark("web_feeds").score_feeds(data_folder())
    assert sum(results.values()) / len(results) >= 73 / 75


def test_every_real_feed_and_sitemap_is_read():
    web = data_folder() / "web"
    feeds = [extract_feed(path.read_bytes()) for path in (web / "feeds").iterdir() if path.suffix != ".jsonl"]
    assert sum(bool(feed.entries) for feed in feeds) > 0.9 * len(feeds)
    sitemaps = [extract_sitemap(path.read_bytes()) for path in (web / "sitemaps").iterdir()]
    assert all(found.entries or found.sitemaps for found in sitemaps)
