"""Pages, from bytes to records."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from web_support import BODY, PARAGRAPHS, benchmark, data_folder, page

from newshive.extract import Link, NotArticle, extract_page
from newshive.urls import normalise_url, outlet_of

URL = "https://www.courier.example/news/bridge"
NOON = int(datetime(2024, 3, 4, 12, tzinfo=UTC).timestamp())
DECLARED = '<meta property="og:type" content="article">'
TEASERS = "".join(
    f'<div><h2><a href="/news/{n}">Council votes on plan number {n}</a></h2><p>{n}: {PARAGRAPHS[1]}</p></div>'
    for n in range(20)
)


def extract(html, url=URL, **options):
    return extract_page(html.encode(), url, **options)


def test_an_article_is_told_from_its_furniture():
    head = (
        '<meta property="og:site_name" content="The Courier">'
        '<link rel="alternate" type="application/rss+xml" href="/feed">'
    )
    body = (
        '<p class="standfirst">Drivers have their short cut back, at a price that is yet to be counted.</p>'
        "<figure><figcaption>The bridge at dawn, seen from the old customs house.</figcaption></figure>"
        f'{BODY}<div class="newsletter-box"><p>Get all of our best stories, every single morning.</p></div>'
        '<p>The mayor had <a href="../2023/vow?utm_source=x#top">promised as much</a> a year before.</p>'
        '<p style="display: none">This sentence is not shown to anybody at all.</p>'
    )
    comments = (
        f'<div id="comments">{"<p>I have a great deal to say about this bridge, as ever.</p>" * 9}</div>'
    )
    found = extract(page(body, head, around=comments))
    assert found.title == "Harbour bridge reopens"
    assert found.standfirst.startswith("Drivers")
    assert found.paragraphs == (*PARAGRAPHS, "The mayor had promised as much a year before.")
    assert found.first_paragraph == PARAGRAPHS[0]
    assert found.links == (
        Link("https://www.courier.example/sport", "Sport", in_body=False),
        Link("https://www.courier.example/2023/vow", "promised as much", in_body=True),
    )
    assert (found.outlet, found.outlet_name, found.language) == ("courier.example", "The Courier", "en")
    assert (found.feeds, found.not_article) == (("https://www.courier.example/feed",), None)


@pytest.mark.parametrize(
    "markup",
    [
        '<script type="application/ld+json">{"@graph": [{"@type": "NewsArticle", '
        '"datePublished": "2024-03-04T13:00:00+01:00"}]}</script>',
        '<script type="application/ld+json">{</script><meta name="date" content="4 March 2024 07:00 EST">',
        '<meta property="article:published_time" content="2024-03-04T21:00:00">',
        '<time datetime="2024-03-04T12:00Z">today</time>',
    ],
)
def test_declared_times(markup):
    assert extract(page(markup + BODY), zone=ZoneInfo("Asia/Tokyo")).published == NOON


def test_the_day_comes_from_the_address_or_the_byline_or_stays_unknown():
    assert extract(page(), "https://courier.example/2024/03/04/bridge").published == NOON - 12 * 3600
    assert extract(page(f"<div>Stand: 04.03.2024</div>{BODY}")).published == NOON - 12 * 3600
    assert extract(page(f"<time>yesterday</time>{BODY}")).published is None


@pytest.mark.parametrize(
    ("opening", "place"),
    [
        ("LONDON, March 4 (Reuters) - ", "London"),
        ("Berlin (dpa) - ", "Berlin"),
        ("AUSTIN, Texas — ", "Austin, Texas"),
        ("NEW DELHI: ", "New Delhi"),
        ("UPDATE: ", None),
        ("Smith: ", None),
        ("", None),
    ],
)
def test_datelines(opening, place):
    assert extract(page(BODY.replace("<p>", f"<p>{opening}", 1))).location == place


@pytest.mark.parametrize(
    ("claim", "believed"),
    [
        ("/news/bridge-reopens?utm_medium=rss", "https://www.courier.example/news/bridge-reopens"),
        ("https://m.courier.example/b", "https://m.courier.example/b"),
        ("https://rival.example/news/scoop", URL),
        ("https://other.courier.example/b", URL),
        ("https://www.courier.example:8080/b", URL),
        ("https://www.courier.example@rival.example/b", URL),
        ("https://www.courier.example/", URL),
    ],
)
def test_a_canonical_address_is_believed_only_within_the_outlet(claim, believed):
    assert (
        extract(page(head=f'<link rel="canonical" href="{claim}">'), f"{URL}?utm_source=a#b").url == believed
    )


@pytest.mark.parametrize(
    ("html", "url", "reason"),
    [
        (page(TEASERS), URL, NotArticle.LISTING),
        (page(TEASERS, DECLARED), "https://courier.example/", NotArticle.LISTING),
        (page(TEASERS), "https://courier.example/tag/bridges/", NotArticle.LISTING),
        (
            page("<p>We and our 842 partners store cookies to measure what you read, and more besides.</p>"),
            URL,
            NotArticle.CONSENT_WALL,
        ),
        (
            page('<div class="consent"><p>Wir verwenden Cookies, um Werbung zu zeigen.</p></div>'),
            URL,
            NotArticle.CONSENT_WALL,
        ),
        (
            page(f"<p>{PARAGRAPHS[0]}</p><p>Subscribe now to continue reading.</p>", DECLARED),
            URL,
            NotArticle.PAYWALL,
        ),
        (
            page(
                f'<p>{PARAGRAPHS[0]}</p><div class="subscribe"><a href="/s">Subscribe to read</a></div>',
                DECLARED,
            ),
            URL,
            NotArticle.PAYWALL,
        ),
        (page(title="404 - Page not found"), URL, NotArticle.ERROR),
        (
            page("<p>Checking your browser before you are let in to the site that you asked for.</p>"),
            URL,
            NotArticle.ERROR,
        ),
        ("", URL, NotArticle.EMPTY),
    ],
    ids=range(10),
)
def test_what_is_not_an_article_says_why(html, url, reason):
    found = extract(html, url)
    assert (found.not_article, found.text) == (reason, "")


def test_a_listing_gives_its_links():
    assert len(extract(page(TEASERS)).links) == 21


@pytest.mark.parametrize("title", ["404 people rescued at sea", "Error in count delays result"])
def test_news_that_sounds_like_a_wall_is_an_article(title):
    more = "<p>Shops on both banks said that they hoped for a better summer than the last one was.</p>"
    assert (
        extract(page(f"{BODY}{more}<p>Already a subscriber? Sign in.</p>", title=title)).not_article is None
    )


@pytest.mark.parametrize(
    ("encoding", "title"), [("iso-8859-1", "Brücke wieder geöffnet"), ("gb2312", "大桥重新开放")]
)
def test_an_encoding_declared_only_in_a_meta_tag(encoding, title):
    head = f'<meta http-equiv="Content-Type" content="text/html; charset={encoding}">'
    assert (
        extract_page(page(head=head, title=title).encode(encoding), content_type="text/html").title == title
    )


def test_a_page_converted_to_utf_8_may_keep_its_old_meta_tag():
    html = page(head='<meta charset="gb2312">', title="港口大桥重新开放")
    assert extract_page(html.encode()).title == "港口大桥重新开放"


@pytest.mark.parametrize(
    "above",
    [
        "<p>The harbour bridge from the northern ferry pier last winter (Image: Harbour Trust)</p>",
        "<ul><li><p>The bridge is open again after a year of repairs that cost twice the estimate.</p></ul>",
        "<p>…as ferry crews ask what is to become of their jobs this winter</p>",
    ],
)
def test_a_caption_a_key_point_or_a_kicker_is_not_the_first_paragraph(above):
    assert extract_page(page(above + BODY).encode()).first_paragraph == PARAGRAPHS[0]


def test_deep_nesting():
    assert extract(page("<div>" * 3000 + BODY)).paragraphs == PARAGRAPHS


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.integers(0, 600), st.integers(0, 200), st.binary(max_size=8))
def test_a_damaged_page_gives_storable_text(start, length, junk):
    html = page().encode()
    found = extract_page(html[:start] + junk + html[start + length :], URL)
    assert b"\0" not in (found.title + found.text).encode()
    assert bool(found.text) == (found.not_article is None)


@pytest.mark.parametrize(
    ("address", "normal"),
    [
        ("HTTPS://Paper.example:443/a/../b?utm_source=x&id=7&fbclid=1#top", "https://paper.example/b?id=7"),
        ("//paper.example", "https://paper.example/"),
        ("http://user:secret@paper.example:81/ü", "http://paper.example:81/%C3%BC"),
        ("?page=2", f"{URL}?page=2"),
        ("javascript:void(0)", None),
        ("http://[broken/", None),
    ],
)
def test_addresses(address, normal):
    assert normalise_url(address, URL) == normal


@settings(derandomize=True, max_examples=500)
@given(st.sampled_from(["", "http://a.example"]), st.text("/.a~,=+@-_", max_size=8))
def test_the_short_cut_for_plain_addresses_changes_nothing(site, path):
    assert normalise_url(f"{site}/{path}", URL) == normalise_url(f"{site}/{path}#long-way", URL)


def test_outlets():
    hosts = ["www.a.example", "amp.a.example", "m.example", "127.0.0.1:81"]
    assert [outlet_of(f"http://{host}/") for host in hosts] == ["a.example", "a.example", *hosts[2:]]


def test_real_pages():
    pages = benchmark("web_pages")
    scores = pages.score(pages.load(data_folder()))
    assert min(scores["body F1, aeb"], scores["body F1, fundus"]) >= 0.945
    assert scores["right day"] >= 0.97
    assert scores["right first paragraph"] >= 0.85


@pytest.mark.parametrize("filler", ["<div></div>", "<li>", "<path d='M0'/>", "<div><b></div>"])
def test_many_tags_are_not_taken_for_deep_nesting(filler):
    found = extract_page(page(around=filler * 30_000 + '<a href="https://end.example/">End</a>').encode())
    assert found.paragraphs == PARAGRAPHS
    assert any(link.text == "End" for link in found.links)
