"""The brief in each format, and the export of counts."""

import csv
import io
import json
import shutil
from collections import Counter

import polars
import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from newshive import Newshive


def told(brief):
    return {section.kind: [item.story.id for item in section.items] for section in brief.sections}


def test_it_tells_each_story_once_from_the_articles_of_its_period(sample_news):
    brief = sample_news.brief("3d", limit=None)
    assert set(told(brief)["bursting"]) == {
        sample_news.story(b.story).id for b in sample_news.bursts(since="3d")
    }
    items = [item for section in brief.sections for item in section.items]
    assert len({item.story.id for item in items}) == len(items)
    assert {"new", "grown"} <= told(brief).keys() | told(sample_news.brief()).keys()
    assert brief.articles == len(sample_news.articles(since="3d"))
    for item in items:
        assert item.new == (item.gained == item.story.reports)
        assert item.summary
        for sentence in item.summary:
            assert sentence.article.published >= brief.since
            assert sentence.text in sample_news.article(sentence.article.key).text
    assert sample_news.brief(brief.mark).sections == ()


def test_followed_topics_come_first_and_muted_ones_not_at_all(sample_db, tmp_path):
    with Newshive(shutil.copy(sample_db, tmp_path)) as news:
        burst = news.bursts(scope="local")[0]
        news.alerts.connect("desk", "json://localhost:1")
        news.alerts.follow(burst.topic)
        inside = news.brief("3d").sections[0]
        assert (inside.kind, inside.items[0].burst) == ("followed", burst)
        assert news.brief("3d", as_of="a1").sections[0].kind == "new"
        news.corrections.mute(burst.topic)
        assert burst.topic not in {
            i.story.topic for s in news.brief("9d", limit=None).sections for i in s.items
        }


def test_a_brief_of_the_past_is_that_of_a_database_fed_up_to_then(sample, sample_news):
    with Newshive() as partial:
        partial.add(sample[:100])
        assert sample_news.brief(as_of=sample[99]["published"]) == partial.brief()


HOSTILE = (
    "<img src=x onerror=alert(1)> [click](javascript:alert(1)) **bold** `code` http://evil.example &amp;"
)


@pytest.fixture
def hostile(tmp_path):
    rows = [
        {
            "title": f"Ferry sinks {HOSTILE}",
            "text": f"# The ferry sank \x1b[2J on Monday {HOSTILE} at dawn.",
            "source": "<b>Wire</b>",
            "url": 'https://wire.example/a_(1)"onclick="x',
        },
        {"title": "Lynx seen in forest", "text": "1. - A lynx was seen.", "url": "javascript:alert(1)"},
    ]
    with Newshive(tmp_path / "newshive.db") as news:
        news.add(row | {"published": "2031-03-10T10:00Z"} for row in rows)
        yield news


@pytest.mark.parametrize("format", ["html", "markdown"])
def test_article_text_stays_text(hostile, format):
    brief = hostile.brief()
    page = LexborHTMLParser(brief.to_html() if format == "html" else MarkdownIt().render(brief.to_markdown()))
    assert page.body.text().count(HOSTILE) == 2
    assert "<b>Wire</b>" in page.body.text()
    assert "\x1b" not in page.html
    assert not page.css("img, b, strong, script, link, ol, ul, blockquote h1, [onclick], [src]")
    assert {link.attributes["href"][:22] for link in page.css("a")} == {"https://wire.example/a"}


def test_the_command_writes_each_format(cli, hostile, tmp_path):
    drawn = cli("brief", "--timezone", "Asia/Tokyo").stdout
    assert "19:00 JST" in drawn
    assert "\x1b" not in drawn
    cli("brief", "-o", "brief.html")
    assert (tmp_path / "brief.html").read_text("utf8") == hostile.brief().to_html()
    assert cli("brief", "--format", "markdown").stdout == hostile.brief().to_markdown()
    assert json.loads(cli("brief", "--json").stdout)["mark"] == "a2"
    assert "not clear" in cli("brief", "-o", "brief.pdf", status=1).stderr
    assert "database itself" in cli("brief", "--format", "html", "-o", "newshive.db", status=1).stderr


def test_an_empty_database_has_an_empty_brief():
    with Newshive() as news:
        assert "Nothing new" in news.brief().to_markdown()
        assert "Nothing new" in news.brief().to_html()


def test_counts_are_the_articles_a_day_by_story_topic_and_outlet(sample_news, tmp_path):
    sample_news.export("counts", out := io.BytesIO(), "csv")
    rows = list(csv.DictReader(io.StringIO(out.getvalue().decode())))
    assert {(r["day"], r["story"], r["topic"], r["source"]): int(r["articles"]) for r in rows} == Counter(
        (str(one.published.date()), one.story, one.topic or "", one.source) for one in sample_news.articles()
    )
    topic = sample_news.topics()[0]
    sample_news.export("counts", tmp_path / "counts.parquet", topic=topic.id)
    frame = polars.read_parquet(tmp_path / "counts.parquet")
    assert (frame["reports"].sum(), frame.schema["day"]) == (topic.reports, polars.Date)
