"""Inputs named by a URL."""

import gzip
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from test_read_files import CLEAN, FORMS, LINES, read
from test_read_web import record

from newshive import InputError


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    for name, content in FORMS.items():
        (folder / name).write_bytes(as_bytes(content))
    (folder / "pages.warc.gz").write_bytes(gzip.compress(record(1) + record(2)))
    (folder / "dates.csv").write_text("title,date\nFirst,03/04/2024\nSecond,25/04/2024\n")
    return folder


@pytest.fixture(scope="module")
def site(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("name", [*FORMS, "pages.warc.gz", "dates.csv"])
def test_every_form_reads_alike_from_a_url(folder, site, name):
    expected = read(folder / name)
    assert len(expected[0]) == 2
    assert read(f"http://{site}/{name}?signature=1") == read((folder / name).as_uri()) == expected


@pytest.mark.parametrize("pattern", ["", "/*", "/**/*.jsonl", "/*.txt", "/a*"])
def test_folders_and_patterns_give_what_they_give_on_this_machine(tmp_path, pattern):
    for name in (
        "a/2.jsonl",
        "a/1.jsonl",
        "a-b.jsonl",
        "a/.hidden.jsonl",
        ".git/x.jsonl",
        "notes.txt",
        "~$b.csv",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f'{{"title": "{name}"}}')
    assert read(f"{tmp_path.as_uri()}{pattern}") == read(f"{tmp_path}{pattern}")


def test_files_inside_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("news/part.jsonl", LINES)
    assert read(f"zip://news::{tmp_path / 'export.zip'}") == (CLEAN, [])


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("http://ann:secret@{site}/missing.csv?key=secret", "missing.csv cannot be read .it was not found"),
        ("memory://nothing", "holds no file to read"),
        ("nosuch://bucket/a.csv", "Protocol not known"),
        ("zip://news::/no/such.zip", "cannot be"),
    ],
)
def test_a_url_that_gives_nothing_is_refused_without_its_secrets(site, url, message):
    with pytest.raises(InputError, match=message) as refusal:
        read(url.format(site=site))
    assert "secret" not in str(refusal.value)


def test_a_file_url_is_unquoted_and_a_damaged_or_bare_archive_is_explained(tmp_path):
    (file := tmp_path / "my news.csv").write_text("title\nFerry sinks")
    assert len(read(file.as_uri())[0]) == 1
    with zipfile.ZipFile(whole := tmp_path / "news.zip", "w") as archive:
        archive.write(file, file.name)
    with pytest.raises(InputError, match="give zip://::"):
        read(whole)
    assert len(read(f"zip://::{whole}")[0]) == 1
    whole.write_bytes(whole.read_bytes()[:40])
    with pytest.raises(InputError, match="cannot be opened"):
        read(f"zip://*.csv::{whole}")
