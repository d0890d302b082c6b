import doctest
from datetime import UTC, date, datetime, timedelta

import pandas
import polars
import pytest
from conftest import outcome

from newshive import InputError, Newshive, NotFoundError, api


def test_the_example_in_the_docstring_runs():
    assert doctest.testmod(api) == (0, 1)


def test_the_sample_has_its_topics_and_bursts(sample_news):
    names = [" ".join(topic.words).lower() for topic in sample_news.topics(limit=4)]
    for subject in ("strike", "redspot fever", "mayor", "corvath"):
        assert sum(subject in name for name in names) == 1
    arrest, crash = sample_news.bursts()
    assert (crash.scope, arrest.scope) == ("global", "local")
    assert "Corvath" in crash.title
    assert "Teskey" in arrest.title
    assert "strike" in " ".join(sample_news.topic(arrest.topic).words)
    for burst in (crash, arrest):
        cited = [sample_news.article(key) for key in burst.articles]
        assert len(cited) == burst.observed > burst.expected
        assert all(article.published <= burst.detected and not article.reprint_of for article in cited)


def test_listings_count_back_from_the_end_of_the_stream(sample_news):
    end = sample_news.overview().last
    assert end == datetime(2031, 3, 12, 20, 10, tzinfo=UTC)
    recent = sample_news.stories(since="24h", limit=None)
    assert min(story.first for story in recent) >= end - timedelta(hours=24)
    assert sum(story.articles for story in recent) == len(sample_news.articles(since=timedelta(days=1))) > 10


def test_a_day_is_taken_whole_at_both_ends(sample_news, sample):
    found = sample_news.articles(since="2031-03-10", until=date(2031, 3, 10))
    assert [each.id for each in found] == [row["id"] for row in sample if "03-10T" in row["published"]]


def test_filters_narrow_what_is_counted(sample_news, sample):
    topic = sample_news.topics()[0]
    inside = sample_news.stories(topic=topic.id, limit=None)
    assert (len(inside), sum(story.reports for story in inside)) == (topic.stories, topic.reports)
    assert sum(topic.activity) == topic.reports
    own = sample_news.stories(source="kessmouth beacon", limit=None)
    assert sum(story.articles for story in own) == sum(row["source"] == "Kessmouth Beacon" for row in sample)
    assert [burst.scope for burst in sample_news.bursts(topic=topic.id)] == ["local"]
    assert [burst.scope for burst in sample_news.bursts(scope="global")] == ["global"]
    assert sample_news.bursts(source="nobody") == sample_news.bursts(until="2031-03-09") == []


def test_reprints_and_routine_do_not_lead():
    filings = [
        {
            "title": f"REG-Norrow Capital Fund net asset value {day}.{fund}",
            "source": "wire",
            "published": f"2031-03-{day:02}T08:00Z",
        }
        for day in range(1, 20)
        for fund in range(5)
    ]
    copies = [
        {"id": copy, "title": "Lynx seen in forest", "published": "2031-03-19T09:00Z"} for copy in range(40)
    ]
    reports = [
        {"title": f"Train derails on Corvath viaduct, {hurt} hurt", "published": "2031-03-19T10:00Z"}
        for hurt in (12, 30, 41)
    ]
    with Newshive() as news:
        news.add([*filings, *copies, *reports])
        top = news.stories()[0]
    assert (top.reports, top.title[:13]) == (3, "Train derails")


@pytest.mark.parametrize(
    ("filters", "error", "message"),
    [
        ({"since": "last week"}, InputError, "not a time"),
        ({"since": "2031-03-10", "until": "2031-03-01"}, InputError, "before it begins"),
        ({"topic": "t9999"}, NotFoundError, "no topic t9999"),
        ({"topic": "s1"}, NotFoundError, "not a topic"),
        ({"limit": -1}, InputError, "limit"),
    ],
)
def test_a_bad_filter_names_its_cause(sample_news, filters, error, message):
    with pytest.raises(error, match=message):
        sample_news.stories(**filters)


@pytest.mark.parametrize("missing", ["a9999", "s9999", "t0", "b9", "ebola", "s" + "9" * 30])
def test_an_unknown_id_is_not_found(sample_news, missing):
    with pytest.raises(NotFoundError):
        sample_news.get(missing)


def test_an_article_says_why_it_is_in_its_story(sample_news):
    why = sample_news.explain(sample_news.search("Helicopters Corvath")[0].key)
    assert why.how == "joined"
    assert 0.5 < why.score <= 1
    assert "Corvath" in " ".join(why.shared_words)
    assert sample_news.explain("a1").how == "began"
    assert (sample_news.explain("a3").how, sample_news.article("a3").reprint_of) == ("reprint", "a1")
    contested = [
        why
        for why in map(sample_news.explain, map("a{}".format, range(100, 130)))
        if why.runner_up and why.score
    ]
    assert contested
    assert all(why.runner_up_score <= why.score for why in contested)


@pytest.mark.parametrize("frame", [polars.DataFrame, pandas.DataFrame])
def test_frames_go_in_as_dicts_do(sample, sample_news, frame):
    with Newshive() as news:
        news.add(frame(sample))
        assert outcome(news) == outcome(sample_news)


@pytest.mark.parametrize("listing", ["articles", "stories", "topics", "bursts"])
def test_listings_come_out_as_frames_with_fixed_columns(sample_news, listing):
    found = getattr(sample_news, listing)()
    with Newshive() as empty:
        assert getattr(empty, listing)().to_polars().schema == found.to_polars().schema
    assert (
        found.to_polars()["title"].to_list()
        == list(found.to_pandas()["title"])
        == [each.title for each in found]
    )


@pytest.mark.parametrize(
    ("dates", "first", "last"),
    [
        ([f"{year}-06-01" for year in range(2000, 2020)], 2000, 2019),
        (
            [f"{year}-{month:02}-01" for year in (2020, 2021) for month in range(1, 13)] + ["2022-01-01"],
            2020,
            2022,
        ),
        (["2024-03-01", "2024-03-02", "2024-03-03", "2042-03-02"], 2024, 2024),
        (["1901-01-02", "1901-01-02", *(f"2024-03-{day:02}" for day in range(1, 20))], 2024, 2024),
    ],
)
def test_a_thin_stream_has_its_true_span(dates, first, last):
    with Newshive() as news:
        news.add({"title": f"Report {number}", "published": day} for number, day in enumerate(dates))
        assert (news.overview().first.year, news.overview().last.year) == (first, last)


def test_a_dict_of_columns_and_a_list_of_paths_are_refused():
    with Newshive() as news:
        with pytest.raises(InputError, match="holds columns"):
            news.add({"title": ["Ferry sinks", "Bank fails"]})
        with pytest.raises(InputError, match="argument of its own"):
            news.add_files(["news.csv"])
