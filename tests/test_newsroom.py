"""The local newsroom, crawled with the real fetcher."""

from contextlib import asynccontextmanager

import pytest
from web_support import PARAGRAPHS, in_loop

from newshive.demo import newsroom as module
from newshive.demo.newsroom import FastClock, Newsroom
from newshive.errors import StatusError
from newshive.extract import NotArticle, extract_feed, extract_page, extract_sitemap
from newshive.fetch import Fetcher, Limits, discover
from newshive.rows import Row

START = 1_700_000_000
ROWS = [
    Row(bytes(16), str(n), None, source, title, text, START + 60 * n, f'{{"gold": "label-{n % 2}"}}')
    for n, (source, title, text) in enumerate(
        [
            ("Courier", "Harbour bridge reopens & <drivers> cheer", "\n\n".join(PARAGRAPHS)),
            ("Herald", "Choir wins national prize", "Singers took gold."),
            ("Courier", "Frost damages vineyards", ""),
            ("Herald", "Queues on the harbour bridge", PARAGRAPHS[1]),
        ]
    )
]


@asynccontextmanager
async def crawling(rows, clock, **options):
    async with Newsroom(rows, clock, **options) as newsroom:
        typed = newsroom.sites.values()
        async with Fetcher(Limits(delay=0), typed=typed) as fetcher:
            yield newsroom, fetcher


@in_loop
async def test_a_site_is_discovered_and_its_articles_come_back_whole():
    async with crawling(ROWS, lambda: START + 999) as (newsroom, fetcher):
        front = newsroom.sites["Courier"]
        found = await discover(fetcher, front)
        feed, sitemap = [(await fetcher.get(each.url)).body for each in found]
        entries = extract_feed(feed).entries
        article = extract_page((await fetcher.get(entries[1].url)).body, entries[1].url)
        listing = extract_page((await fetcher.get(front)).body, front)
    expected = [(row.title, row.published) for row in (ROWS[2], ROWS[0])]
    assert [(entry.title, entry.published) for entry in entries] == expected
    assert [(entry.title, entry.published) for entry in extract_sitemap(sitemap).entries] == expected
    assert (article.title, article.text, article.published) == (ROWS[0].title, ROWS[0].text, START)
    assert (article.outlet_name, newsroom.row_at(article.url)) == ("Courier", ROWS[0])
    assert listing.not_article in (NotArticle.LISTING, NotArticle.EMPTY)
    assert {newsroom.sites["Herald"], article.url} <= {link.url for link in listing.links}


@in_loop
async def test_nothing_shows_before_its_time_and_an_unchanged_feed_answers_304():
    now = START
    async with crawling(ROWS, lambda: now) as (newsroom, fetcher):
        front = newsroom.sites["Courier"]
        first = await fetcher.get(f"{front}feed.xml")
        with pytest.raises(StatusError):
            await fetcher.get(f"{front}articles/2")
        now += 60
        assert (await fetcher.get(first.url, first.validators)).not_modified
        assert (newsroom.visits[-1].status, newsroom.finished) == (304, False)
        now += 120
        assert len(extract_feed((await fetcher.get(first.url, first.validators)).body).entries) == 2
        assert newsroom.finished


@in_loop
async def test_related_links_follow_the_words_across_sites_and_labels_are_not_served():
    async with crawling(ROWS, lambda: START + 999) as (newsroom, fetcher):
        response = await fetcher.get(f"{newsroom.sites['Herald']}articles/3")
    links = extract_page(response.body, response.url).links
    assert [newsroom.row_at(link.url) for link in links if "articles" in link.url] == [ROWS[0]]
    assert b"label" not in response.body


@in_loop
async def test_small_outlets_share_a_site_and_bare_rows_are_served():
    bare = Row(bytes(16), None, None, None, "", "No title\x0b here. Nor a date.", None, None)
    async with crawling([bare, *ROWS], lambda: START + 60, max_sites=2) as (newsroom, fetcher):
        feed = extract_feed((await fetcher.get(f"{newsroom.sites['newsroom']}feed.xml")).body)
    assert set(newsroom.sites) == {"Courier", "newsroom"}
    assert [entry.published for entry in feed.entries] == [START + 60, None]


def test_the_fast_clock(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(module.time, "monotonic", iter([10, 12]).__next__)
        assert FastClock(START, speed=3600)() == START + 7200
