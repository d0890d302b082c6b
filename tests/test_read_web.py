"""WARC files, saved pages and saved feeds as input."""

import gzip
import io
import json
import os
import subprocess
import sys

import pytest
from web_support import PARAGRAPHS, data_folder, page, rss

from newshive.read import read_paths
from newshive.rows import Layout


def read(*paths, **layout):
    problems = []
    return list(read_paths(paths, Layout(**layout), problems.append, lambda count: None)), problems


def record(number, html=None, status="200 OK", kind="text/html"):
    html = page(title=f"Report number {number}") if html is None else html
    http = f"HTTP/1.1 {status}\r\nContent-Type: {kind}\r\n\r\n{html}".encode()
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Record-ID: <urn:x:{number}>\r\n"
        f"WARC-Date: 2024-03-04T12:00:00Z\r\nWARC-Target-URI: https://courier.example/news/{number}\r\n"
        f"Content-Length: {len(http)}\r\n\r\n"
    )
    return head.encode() + http + b"\r\n\r\n"


PACKINGS = {
    "plain": b"".join,
    "each record": lambda records: b"".join(map(gzip.compress, records)),
    "whole": lambda records: gzip.compress(b"".join(records)),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_warc_gives_its_articles_and_reports_its_other_pages(tmp_path, monkeypatch, packing):
    future = page(head='<meta name="date" content="2031-01-01">')
    data = PACKINGS[packing](
        [
            record(1),
            record(2, status="404 Not Found"),
            record(3, kind="image/png"),
            record(4, ""),
            record(5, future),
        ]
    )
    (tmp_path / "a.warc.gz").write_bytes(data)
    rows, problems = read(tmp_path)
    assert [(row.url, row.source, row.published) for row in rows] == [
        ("https://courier.example/news/1", "courier.example", None),
        ("https://courier.example/news/5", "courier.example", 1709553600),
    ]
    assert rows[0].text == "\n\n".join(PARAGRAPHS)
    assert [problem.line for problem in problems] == [2, 4]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert read("-")[0] == rows


@pytest.mark.parametrize("packing", ["plain", "each record"])
def test_a_warc_cut_anywhere_gives_its_whole_records_and_says_so(tmp_path, capfd, packing):
    whole, last = PACKINGS[packing]([record(1), record(2)]), PACKINGS[packing]([record(3)])
    for cut in range(2, len(last) - 16, 3):
        (tmp_path / "a.warc").write_bytes(whole + last[:cut])
        rows, problems = read(tmp_path)
        assert [row.title for row in rows] == ["Report number 1", "Report number 2"], cut
        assert [(problem.line, "truncated" in problem.reason) for problem in problems] == [(3, True)], cut
    assert capfd.readouterr().err == ""


def test_saved_pages_and_feeds_are_read_beside_tables(tmp_path):
    (tmp_path / "a.csv").write_text("words\nFrom a table\n")
    (tmp_path / "b.html.gz").write_bytes(gzip.compress(page().encode()))
    (tmp_path / "c.xml").write_text(rss("<title>From RSS</title><pubDate>2024-03-04 13:00</pubDate>", ""))
    item = {"title": "From JSON", "content_html": "<p>Text.</p>"}
    (tmp_path / "d.json").write_text(
        json.dumps({"version": "https://jsonfeed.org/version/1", "items": [item]})
    )
    (tmp_path / "e.xml").write_text("<settings/>")
    rows, problems = read(tmp_path, title="words", timezone="Europe/Berlin")
    assert [row.title for row in rows] == ["From a table", "Harbour bridge reopens", "From RSS", "From JSON"]
    assert (rows[1].id, rows[2].published, rows[3].text) == ("b.html.gz", 1709553600, "Text.")
    assert [(problem.path[-5:], problem.line) for problem in problems] == [("c.xml", 2), ("e.xml", 1)]


SCRIPT = """
import sys
from newshive.read import read_paths
from newshive.rows import Layout
print("started")
for row in read_paths(sys.argv[1:], Layout(), print, lambda count: None):
    print(row.title, row.digest.hex())
print(*sorted({"loky", "warcio", "selectolax", "feedparser", "aiohttp"} & set(sys.modules)))
"""


def run_script(folder, name, cores):
    (folder / "script.py").write_text(SCRIPT)
    command = [sys.executable, folder / "script.py", folder / name]
    environment = os.environ | {"LOKY_MAX_CPU_COUNT": str(cores)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True, timeout=120)
    assert done.stderr == ""
    return done.stdout.splitlines()


def test_a_script_with_no_guard_gets_the_same_order_on_any_number_of_cores(tmp_path):
    (tmp_path / "a.warc").write_bytes(b"".join(record(n, None if n % 50 else "") for n in range(300)))
    lines = run_script(tmp_path, "a.warc", 2)
    assert lines == run_script(tmp_path, "a.warc", 1)
    assert [int(line.split()[2]) for line in lines if line.startswith("Report")] == [
        n for n in range(300) if n % 50
    ]
    assert lines.count("started") == 1


def test_json_lines_load_no_web_library(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"title": "A"}\n')
    assert run_script(tmp_path, "a.jsonl", 2)[-1] == ""


def test_real_warcs_and_feeds():
    web = data_folder() / "web"
    rows, problems = read(web / "warc")
    assert len(rows) >= 10
    assert {"trunc" in problem.path for problem in problems if "truncated" in problem.reason} == {True}
    assert len(read(web / "feeds" / "*.xml")[0]) > 500
