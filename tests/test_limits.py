"""Each limit in docs/limits.md, met by a process whose memory and processor time are capped."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import pytest
from aiohttp import web
from test_read_files import workbook
from test_read_web import record
from web_support import page

pytest.importorskip("resource")

MB = 2**20
CAPS = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, ({megabytes} << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from newshive import Layout, Newshive, NewshiveError
"""
READ = """
from newshive.read import read_paths
try:
    print(sum(1 for _ in read_paths(sys.argv[1:], Layout(), print, lambda _: None)), "read")
except NewshiveError as error:
    print(error)
"""


def capped(script, *words, megabytes=600):
    command = [sys.executable, "-c", CAPS.format(megabytes=megabytes) + script, *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


def swelling(head, unit, megabytes, tail=b""):
    """A small gzip that unpacks to a great deal."""
    return gzip.compress(head) + gzip.compress(unit * (MB // len(unit))) * megabytes + gzip.compress(tail)


def feed(items):
    return f'<rss version="2.0"><channel>{items}</channel></rss>'


def with_far_cell():
    usual, changed = zipfile.ZipFile(io.BytesIO(workbook([["title"], ["far"]]))), io.BytesIO()
    with zipfile.ZipFile(changed, "w") as archive:
        for name in usual.namelist():
            archive.writestr(
                name,
                usual.read(name).replace(
                    b'<row><c t="inlineStr"><is><t>far',
                    b'<row r="1048576"><c r="XFD1048576" t="inlineStr"><is><t>far',
                ),
            )
    return changed.getvalue()


def nested(levels):
    return '{"title": "a"}\n{"title": "b", "more": ' + "[" * levels + "1" + "]" * levels + "}"


def links(count):
    return page(around="".join(f'<a href="/{number}">More</a>' for number in range(count)))


LARGE_ROW = "the row is larger than the limit of 16 MB"
PAST = {
    "row.jsonl.gz": (
        lambda: swelling(b'{"title": "a"}\n{"title": "', b"a", 700, b'"}\n{"title": "b"}'),
        f"{LARGE_ROW}\n2 read",
    ),
    "row.csv.gz": (lambda: swelling(b"title,date\na,\n", b"a", 40, b",\nb,\n"), f"{LARGE_ROW}\n2 read"),
    "row.json.gz": (lambda: swelling(b'[{"title": "', b"a", 700, b'"}]'), LARGE_ROW),
    "columns.csv": (lambda: "title" + ",x" * MB, "limit of 16,384 columns"),
    "columns.json.gz": (lambda: swelling(b"{\n", b'"a": 1, ', 700), "limit of 16,384 columns"),
    "nesting.jsonl": (lambda: nested(70), "limit of 64 levels\n1 read"),
    "more-nesting.jsonl": (lambda: nested(MB // 2), "limit of 64 levels\n1 read"),
    "lists.jsonl": (lambda: nested(1).replace("1", "[]," * 5 * MB + "1"), "1,000,000 values\n1 read"),
    "lists.json": (lambda: '[{"title": "a", "more": [' + "[]," * 5 * MB + "1]}]", "1,000,000 values"),
    "numbers.jsonl": (lambda: nested(1).replace("1", "1," * 7 * MB + "1"), "1,000,000 values\n1 read"),
    "nesting.json": (lambda: "[" * 8 * MB, "limit of 64 levels"),
    "quotes.csv": (lambda: "title,date\n" + 'a","b,2024-01-01\n' * 50_000, "stray quotes on line"),
    "cells.xlsx": (with_far_cell, "Cell limit exceeded"),
    "size.html.gz": (lambda: swelling(b"<html>", b"<p>a", 700), "the page is larger than the limit of 16 MB"),
    "tags.html": (lambda: page("<p>a" * 3 * MB), "the page is over the limit of 200,000 tags"),
    "nesting.html": (lambda: page("<x-box><div>" * 90_000), "the page is over the limit of 5,000 levels"),
    "links.html": (lambda: links(20_001), "the page is over the limit of 20,000 links"),
    "size.rss.gz": (
        lambda: swelling(b"<rss>", b"<item/>", 700),
        "the feed is larger than the limit of 16 MB",
    ),
    "items.rss": (lambda: feed("<item><title>a</title></item>" * 500_000), "limit of 20,000 items"),
    "items.json": (
        lambda: json.dumps({"version": "https://jsonfeed.org/version/1", "items": [{}] * MB}),
        "limit of 20,000 items",
    ),
    "tags.rss": (lambda: feed("<a/>" * 3 * MB), "limit of 500,000 tags"),
    "nesting.rss": (lambda: feed("<a>" * 400_000), "The feed is over the limit of 5,000 levels"),
    "escaped.rss": (
        lambda: feed(f"<item><description>{'&lt;div>' * 100_000}</description></item>"),
        "limit of 5,000 levels",
    ),
    "headers.warc.gz": (
        lambda: swelling(record(1) + b"WARC/1.0\r\nWARC-Type: ", b"a", 700),
        "headers are larger than the limit of 1 MB; its 1 whole",
    ),
    "page.warc": (
        lambda: record(1, "a" * 17 * MB) + record(2),
        "the page is larger than the limit of 16 MB\n1 read",
    ),
}
WITHIN = {
    "row.jsonl": (lambda: json.dumps({"text": "word " * 3 * MB}), 1),
    "columns.csv": (lambda: "title" + ",x" * 16_000 + "\na" + ",1" * 16_000, 1),
    "nesting.jsonl": (lambda: nested(60), 2),
    "lists.jsonl": (lambda: nested(1).replace("1", "[1]," * 490_000 + "1"), 2),
    "one-line.json": (lambda: json.dumps({"articles": [{"title": "a", "more": [1] * 600}] * 2000}), 2000),
    "links.html": (lambda: links(19_000), 1),
    "items.rss": (lambda: feed("<item><title>a</title></item>" * 20_000), 20_000),
    "page.warc": (lambda: record(1, page(head=f"<script>{'a' * 15 * MB}</script>")) + record(2), 2),
}


def written(path, make):
    content = make()
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("name", PAST)
def test_past_a_limit_the_refusal_names_it(tmp_path, name):
    make, message = PAST[name]
    assert message in capped(READ, written(tmp_path / name, make))


@pytest.mark.parametrize("name", WITHIN)
def test_just_within_a_limit_all_is_read(tmp_path, name):
    make, count = WITHIN[name]
    assert capped(READ, written(tmp_path / name, make)) == f"{count} read\n"


def test_entities_in_a_feed_do_not_multiply(tmp_path):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">\n' for level in range(12))
    text = f'<!DOCTYPE rss [\n<!ENTITY e0 "ha">\n{entities}]>\n' + feed("<item><title>&e12;</title></item>")
    assert capped(READ, written(tmp_path / "a.rss", lambda: text)) == "1 read\n"


SITEMAPS = {
    "size": (lambda: gzip.compress(b"<urlset>" + b" " * 51 * MB, 1), "more than 50 MB"),
    "addresses": (lambda: "<urlset>" + "<url/>" * 100_001, "limit of 100,000 addresses"),
    "tags": (lambda: "<urlset>" + "<a/>" * 12 * MB, "limit of 3,000,000 tags"),
    "nesting": (lambda: "<urlset>" + "<a>" * MB, "limit of 256 levels"),
}


@pytest.mark.parametrize("name", SITEMAPS)
def test_a_sitemap_past_a_limit(tmp_path, name):
    script = """
from newshive.extract import extract_sitemap
try:
    extract_sitemap(open(sys.argv[1], "rb").read())
except NewshiveError as error:
    print(error)
"""
    make, message = SITEMAPS[name]
    assert message in capped(script, written(tmp_path / name, make))


POLL = """
with Newshive() as news:
    print(news.add_sources(sys.argv[1], delay=0))
    if news.sources():
        news.watch(once=True, delay=0)
    print(*news.sources())
"""


def test_an_index_that_lists_itself_is_followed_one_level_down(serve):
    site = serve({})
    site.routes["/index.xml"] = (
        f"<sitemapindex><sitemap><loc>{site.url}/index.xml</loc></sitemap></sitemapindex>"
    )
    assert "An index may list only sitemaps of pages" in capped(POLL, f"{site.url}/index.xml", megabytes=1000)


def test_a_download_that_unpacks_past_the_limit(serve):
    packed = swelling(b"<rss>", b"<item/>", 1200)
    site = serve({"/feed": lambda _: web.Response(body=packed, headers={"Content-Encoding": "gzip"})})
    assert "15 MB" in capped(POLL, f"{site.url}/feed", megabytes=1000)


def test_a_file_larger_than_memory_is_sorted(tmp_path):
    script = """
from newshive.read import read_paths
times = [row.published for row in read_paths(sys.argv[1:], Layout(), print, lambda _: None)]
print(len(times), times == sorted(times))
"""
    lines = (
        json.dumps({"date": f"2024-03-{day:02}", "text": "word " * 100_000}) + "\n"
        for day in range(20, 0, -1)
    )
    (tmp_path / "large.jsonl.gz").write_bytes(gzip.compress("".join(lines).encode(), 1) * 60)  # 600 MB
    assert capped(script, tmp_path / "large.jsonl.gz", megabytes=400) == "1200 True\n"
