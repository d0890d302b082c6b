"""Properties of the parsers that are ours. Those of tables, pages and feeds are beside their cases."""

import gzip
import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime
from io import BytesIO, StringIO
from urllib.parse import quote

from hypothesis import given, settings
from hypothesis import strategies as st
from test_read_web import record

from newshive import InputError, Layout, NotFoundError, Problem, ids, period
from newshive.dates import AmbiguousDateError, read_date, read_web_date
from newshive.errors import ExtractError
from newshive.extract import Subscription, extract_sitemap, read_opml, write_opml
from newshive.features.words import Splitter
from newshive.fetch._headers import conditions, retry_after, validators
from newshive.fetch._records import Validators
from newshive.fetch._robots import Robots
from newshive.moments import DAY, to_datetime, to_seconds
from newshive.read._json import read_json
from newshive.read._warc import warc_documents
from newshive.script import headline
from newshive.urls import normalise_url, outlet_of, without_password

many = settings(max_examples=200)


def made_of(*pieces, most=10):
    """Text that is nearly of a kind reaches further into a parser than arbitrary text does."""
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=most).map("".join)


def damaged(data):
    cuts = st.tuples(st.integers(0, len(data)), st.integers(0, 40), st.binary(max_size=6))
    return cuts.map(lambda cut: data[: cut[0]] + cut[2] + data[cut[0] + cut[1] :])


zones = st.integers(-44, 56).map(lambda quarters: timezone(timedelta(minutes=15 * quarters)))
moments = st.datetimes(datetime(1975, 1, 1), datetime(2068, 1, 1), timezones=zones).map(
    lambda moment: moment.replace(microsecond=0)
)
datelike = made_of(
    "2024", "03", "31", "9" * 12, "-", "/", ".", ":", " ", "T", "Z", "+01:00", "Mar", "pm", "EST", "年"
)
SPELLINGS = [
    datetime.isoformat,
    format_datetime,
    lambda moment: str(to_seconds(moment)),
    lambda moment: str(to_seconds(moment) * 1000),
    *(
        lambda moment, form=form: moment.strftime(form)
        for form in (
            "%Y%m%dT%H%M%S%z",
            "%d/%m/%Y %H:%M:%S %z",
            "%d.%m.%y %H:%M:%S%z",
            "%B %d, %Y %I:%M:%S %p GMT%z",
        )
    ),
]


@many
@given(moments, st.sampled_from(SPELLINGS))
def test_a_date_is_read_back_from_any_spelling(moment, spell):
    text = spell(moment)
    # Twelve digits that open like a year are a date with its minutes.
    if not (text.isdecimal() and len(text) == 12 and text.startswith(("18", "19", "20"))):
        assert read_date(text, UTC, True) == to_seconds(moment)


@many
@given(datelike)
def test_a_date_that_needs_no_order_is_the_same_in_the_order_that_reads_it(text):
    with suppress(AmbiguousDateError):
        if (seconds := read_date(text, UTC, None)) is not None:
            assert seconds in (read_date(text, UTC, True), read_date(text, UTC, False))
    assert (seconds := read_web_date(text, UTC)) is None or to_datetime(seconds)


@given(
    st.integers(0, 999_999), st.sampled_from([("m", 60), ("H", 3600), (" d", DAY), ("w", 7 * DAY)]), moments
)
def test_a_duration_counts_back_from_the_period_s_end(count, unit, end):
    last = to_seconds(end)
    assert period.bounds(f"{count}{unit[0]}", end.isoformat(), None) == (last - count * unit[1], last)


@many
@given(
    *[
        st.none()
        | datelike
        | made_of("1", "999999", ".5", "w", "d", "0001-01-01", "9999-12-31", "T23:59-23:00", most=3)
    ]
    * 2
)
def test_any_period_is_in_order_or_refused(since, until):
    with suppress(InputError):
        first, last = period.bounds(since, until, 1_700_000_000)
        assert first is None or last is None or first <= last


@given(st.integers(0, 10**18 - 1), st.sampled_from(["article", "story", "topic", "burst"]))
def test_an_id_is_read_back(number, kind):
    assert ids.parse(f" {kind[0].upper()}{number}\n") == (kind, number)


@many
@given(made_of("a", "s", "1", "9" * 9, "-", "²", "٣", most=4))
def test_any_id_fits_the_store_or_is_refused(text):
    with suppress(NotFoundError):
        assert 0 <= ids.parse(text)[1] < 2**63


addresses = st.tuples(
    st.sampled_from(["", "http://", "HTTPS://", "//", "ftp://"]),
    made_of(
        "Paper.example",
        "www.",
        "[::1]",
        ":443",
        "@",
        "/",
        "..",
        "?",
        "&",
        "#",
        "utm_x=1",
        "%2F",
        "%",
        " ",
        "é",
    ),
).map("".join)


@settings(max_examples=500)
@given(addresses)
def test_an_address_has_one_spelling(address):
    if url := normalise_url(address, "https://base.example/news/"):
        assert normalise_url(url) == url
        assert url.startswith(("http://", "https://"))
        assert "#" not in url
        assert "@" not in outlet_of(url)


@given(
    st.sampled_from(["https://", "htp:/", "ftp://"]), st.text("abc", min_size=1), made_of("/", "@", ":", "#")
)
def test_no_password_is_shown(scheme, user, password):
    assert without_password(f"{scheme}{user}:{password}@paper.example/feed") == f"{scheme}paper.example/feed"


@many
@given(
    st.sampled_from([429, 503]), datelike | st.text("0123456789²٣") | moments.map(format_datetime), datelike
)
def test_any_retry_after_is_a_wait_of_up_to_a_day(status, asked, date):
    wait = retry_after(status, {"Retry-After": asked, "Date": date})
    assert 0 <= wait <= DAY if wait is not None else status == 503


@many
@given(
    made_of('"', "W/", "\r\n", "\0"),
    st.tuples(moments.map(format_datetime), made_of("\r\n", " ", most=1)).map("".join),
)
def test_validators_can_always_be_sent_back(etag, modified):
    sent = conditions(validators({"ETag": etag, "Last-Modified": modified}, Validators()))
    assert len(sent) <= 1
    assert all(value.isprintable() for value in sent.values())


@many
@given(
    made_of(
        "User-agent: *\n", "Disallow: ", "Allow: ", "Crawl-delay: ", "nan", "-1", "1e999", "/", "*", "$", "\n"
    )
)
def test_no_other_group_in_robots_txt_outweighs_our_own(other):
    robots = Robots(f"{other}\nDisallow: /x\nUser-agent: newshive\nDisallow: /private\n".encode(), "newshive")
    assert (robots.allows("https://a.example/news"), robots.allows("https://a.example/private")) == (
        True,
        False,
    )
    assert 0 <= Robots(f"User-agent: *\nCrawl-delay: {other}".encode(), "newshive").delay <= DAY


@given(
    st.lists(st.text(max_size=8), unique=True, max_size=4),
    st.text("ab <>&\"'é渡", min_size=1).filter(str.strip),
)
def test_opml_is_read_back(queries, title):
    feeds = [
        Subscription(f"https://a.example/?q={quote(query).encode().hex()}&x=1", " ".join(title.split()))
        for query in queries
    ]
    assert list(read_opml(write_opml(feeds))) == feeds


@many
@given(
    damaged(
        b"<urlset><url><loc>https://a.example/x?a=1&b=2</loc><lastmod>2024-03-04</lastmod></url></urlset>"
    ),
    st.booleans(),
)
def test_a_damaged_sitemap_gives_addresses_or_a_refusal(data, zipped):
    with suppress(ExtractError):
        sitemap = extract_sitemap(gzip.compress(data) if zipped else data)
        assert all(normalise_url(entry.url) == entry.url for entry in sitemap.entries)


@many
@given(damaged(record(2, "<p>Two</p>")))
def test_damage_in_a_warc_costs_no_record_before_it(data):
    first, *rest = warc_documents(BytesIO(record(1, "<p>One</p>") + data), "a.warc")
    assert first.data == b"<p>One</p>"
    assert all(isinstance(item, Problem) or item.kind == "page" for item in rest)


values = st.recursive(
    st.none() | st.booleans() | st.integers(-99, 99) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text('x"\\{]', max_size=2), inner, max_size=3)
    ),
    max_leaves=6,
)


class Trickle(StringIO):
    def read(self, size):
        return super().read(3)


@given(st.lists(values, min_size=1, max_size=3), st.sampled_from([0, 2, "\t"]), st.booleans())
def test_a_json_document_reads_as_the_standard_library_reads_it_wherever_the_buffer_ends(
    more, indent, wrapped
):
    articles = [{"title": "T", "more": value} for value in more]
    text = json.dumps({"count": 12345, "articles": articles} if wrapped else articles, indent=indent)
    assert [fields for _, fields, _ in read_json(Trickle(text), "a.json", Layout(), False)] == articles


def test_any_search_gives_articles_or_a_refusal(sample_news):
    @many
    @given(made_of("train ", "OR ", "NOT ", "AND ", "NEAR(", "-", '"', "*", "title:", "^", "\0", "渡"))
    def check(words):
        with suppress(InputError):
            assert all(article.key for article in sample_news.search(words, limit=1))

    check()


SPLITTER = Splitter()
passages = made_of("Ferry ", "U.S. ", "1,240", "渡轮沉", "\u00ad", "İ", "ﬁ", "a" * 40, ". ")


@many
@given(st.lists(passages, max_size=4))
def test_a_passage_has_the_same_words_whatever_it_is_split_with(texts):
    def each(texts):
        found = SPLITTER.split(texts)
        words = [
            (found.vocabulary[token], case) for token, case in zip(found.tokens, found.cases, strict=True)
        ]
        return [words[start:end] for start, end in zip(found.bounds[:-1], found.bounds[1:], strict=True)]

    assert each(texts) == [each([text])[0] for text in texts]


@many
@given(made_of("word " * 30, "渡" * 90, ". ", "。", "\n").filter(str.strip))
def test_a_text_s_headline_is_its_opening_on_one_line(text):
    lead = headline("", text)
    assert 0 < len(lead) <= 201
    assert " ".join(text.split()).startswith(lead)
