"""Invented articles, in the shapes in which the usual services export them, load with no options."""

import json
from datetime import UTC, datetime

import pytest
from test_read_files import read, table

TITLE, TEXT = "Ferry sinks off Port Elna", "All 40 aboard were saved."
URL, HOST = "https://www.lantern.example/news/ferry", "lantern.example"
DAY = int(datetime(2031, 3, 4, tzinfo=UTC).timestamp())
NOON = DAY + 12 * 3600

MEDIA_CLOUD = {
    "id": "9f2c" * 16,
    "indexed_date": "2031-03-06 01:02:03.456789+00:00",
    "language": "en",
    "media_name": HOST,
    "media_url": HOST,
    "publish_date": "2031-03-04",
    "title": TITLE,
    "url": URL,
}
MEDIA_CLOUD_2 = {
    "stories_id": 1234567,
    "media_id": 7,
    "media_name": HOST,
    "collect_date": "2031-03-06 01:02:03",
    "publish_date": "2031-03-04 12:00:00",
    "guid": URL,
    "title": TITLE,
    "url": URL,
    "story_tags": [{"tags_id": 1, "tag": "ferries"}],
}
GDELT = {
    "url": URL,
    "url_mobile": "",
    "title": TITLE,
    "seendate": "20310304T120000Z",
    "socialimage": f"{URL}.jpg",
    "domain": HOST,
    "language": "English",
    "sourcecountry": "Corvath",
}
NEWSAPI = {
    "source": {"id": None, "name": HOST},
    "author": None,
    "title": TITLE,
    "description": "A rescue.",
    "url": URL,
    "urlToImage": None,
    "publishedAt": "2031-03-04T12:00:00Z",
    "content": TEXT,
}
NEWS_PLEASE = {
    "authors": [],
    "date_download": "2031-03-06 01:02:03+00:00",
    "date_modify": None,
    "date_publish": "2031-03-04 12:00:00",
    "description": "A rescue.",
    "filename": "https%3A%2F%2Fwww.lantern.example%2Fnews%2Fferry.json",
    "image_url": None,
    "language": "en",
    "localpath": None,
    "maintext": TEXT,
    "source_domain": HOST,
    "text": None,
    "title": TITLE,
    "title_page": f"{TITLE} | The Lantern",
    "title_rss": None,
    "url": URL,
}
EXPORTS = {
    "media-cloud.csv": (table([MEDIA_CLOUD]), "", DAY),
    "media-cloud.json": (
        json.dumps({"stories": [MEDIA_CLOUD | {"text": TEXT}], "pagination_token": None}),
        TEXT,
        DAY,
    ),
    "media-cloud-2.json": (json.dumps([MEDIA_CLOUD_2]), "", NOON),
    "gdelt.json": (json.dumps({"articles": [GDELT]}), "", NOON),
    "gdelt.csv": (f"\ufeffURL,MobileURL,Date,Title\n{URL},,2031-03-04 12:00:00,{TITLE}\n", "", NOON),
    "newsapi.json": (json.dumps({"status": "ok", "totalResults": 1, "articles": [NEWSAPI]}), TEXT, NOON),
    "news-please.json": (json.dumps(NEWS_PLEASE, indent=4), TEXT, NOON),
    "news-please.jsonl": (json.dumps(NEWS_PLEASE), TEXT, NOON),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_needs_no_options(tmp_path, name):
    content, text, published = EXPORTS[name]
    (tmp_path / name).write_text(content, "utf8")
    [row], problems = read(tmp_path)
    assert (row.title, row.text, row.url, row.source, row.published) == (TITLE, text, URL, HOST, published)
    assert not problems


def test_newsapi_s_withdrawn_articles_are_reported_and_make_no_story(tmp_path):
    withdrawn = NEWSAPI | dict.fromkeys(("title", "description", "content"), "[Removed]")
    (tmp_path / "a.json").write_text(json.dumps({"status": "ok", "articles": [withdrawn, NEWSAPI]}))
    [row], [problem] = read(tmp_path)
    assert (row.title, problem.line, problem.reason) == (TITLE, 1, "the article was withdrawn")


@pytest.mark.parametrize("empty", [{"status": "ok", "totalResults": 0, "articles": []}, {"articles": []}])
def test_a_page_of_no_results_does_not_stop_the_others(tmp_path, empty):
    (tmp_path / "1.json").write_text(json.dumps({"articles": [NEWSAPI]}))
    (tmp_path / "2.json").write_text(json.dumps(empty))
    assert [row.title for row in read(tmp_path)[0]] == [TITLE]
