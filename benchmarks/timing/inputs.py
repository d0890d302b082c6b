"""Inputs of other sizes and formats, made from the evaluation data."""

import csv
import gzip
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

COLUMNS = ("id", "published", "source", "title", "text")
_WORD = re.compile(r"\w{5,}")
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f]")


def rows_of(path: Path, most: int | None = None) -> Iterator[dict]:
    with gzip.open(path) as lines:
        yield from map(json.loads, islice(lines, most))


def write_lines(path: Path, rows: Iterable[dict]) -> Path:
    with (
        gzip.open(path, "wt", 1, "utf8") if path.suffix == ".gz" else path.open("w", encoding="utf8") as file
    ):
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def repeated(path: Path, times: int, fields: tuple[str, ...] = ("title",)) -> Iterator[dict]:
    """Each round follows the last in time, and respells a third of the longer words in these fields."""
    dates = [datetime.fromisoformat(row["published"]) for row in rows_of(path)]
    span = timedelta(days=(dates[-1] - dates[0]).days + 1)
    for turn in range(times):

        @cache
        def respelt(word: str, turn: int = turn) -> str:
            altered = turn and zlib.crc32(f"{turn}{word.lower()}".encode()) % 3 == 0
            return f"{word[:2]}{chr(ord('a') + turn % 26)}{word[2:]}" if altered else word

        for row, date in zip(rows_of(path), dates, strict=True):
            changed = {
                name: _WORD.sub(lambda word: respelt(word[0]), row[name]) for name in fields if name in row
            }
            yield row | changed | {"id": f"{turn}-{row['id']}", "published": (date + turn * span).isoformat()}


def write_json(path: Path, rows: list[dict]) -> None:
    path.write_text(json.dumps({"articles": rows}, indent=1))


def write_csv(path: Path, rows: list[dict]) -> None:
    with path.open("w", encoding="utf8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)


def write_parquet(path: Path, rows: list[dict]) -> None:
    import polars as pl

    pl.DataFrame(rows, dict.fromkeys(COLUMNS, pl.String)).write_parquet(path)


def write_workbook(path: Path, rows: list[dict]) -> None:
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationships><Relationship Id="r" Type="{kinds}/{{}}" Target="{{}}"/></Relationships>'.format
    cell = '<c t="inlineStr"><is><t>{}</t></is></c>'.format
    lines = [COLUMNS, *([_xml(row, name) for name in COLUMNS] for row in rows)]
    sheet = "".join(f"<row>{''.join(map(cell, line))}</row>" for line in lines)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("_rels/.rels", link("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", link("worksheet", "sheet.xml"))
        names = '<sheets><sheet name="News" sheetId="1" r:id="r"/></sheets>'
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{kinds}">{names}</workbook>')
        book.writestr("xl/sheet.xml", f"<worksheet><sheetData>{sheet}</sheetData></worksheet>")


def write_feeds(folder: Path, rows: list[dict]) -> None:
    folder.mkdir()
    tags = {"guid": "id", "pubDate": "published", "title": "title", "description": "text"}
    for start in range(0, len(rows), 100):
        items = (
            "".join(f"<{tag}>{_xml(row, name)}</{tag}>" for tag, name in tags.items())
            for row in rows[start : start + 100]
        )
        feed = f'<rss version="2.0"><channel><item>{"</item><item>".join(items)}</item></channel></rss>'
        (folder / f"{start:07}.rss").write_text(feed, "utf8")


def _xml(row: dict, name: str) -> str:
    return escape(_NOT_XML.sub(" ", row.get(name, "")))


def pages(data: Path) -> list[Path]:
    return sorted((data / "web" / "pages").glob("*.html.gz"))


def write_warcs(folder: Path, data: Path, files: int, pages_each: int) -> Path:
    """The real pages over and over, each under a new address."""
    folder.mkdir()
    bodies = cycle([gzip.decompress(page.read_bytes()) for page in pages(data)])
    for file in range(files):
        with (folder / f"{file:03}.warc.gz").open("wb") as warc:
            for number, body in enumerate(islice(bodies, pages_each)):
                answer = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + body
                head = (
                    f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Record-ID: <urn:page:{file}:{number}>\r\n"
                    f"WARC-Date: 2026-01-01T00:00:00Z\r\nContent-Length: {len(answer)}\r\n"
                    f"WARC-Target-URI: https://paper.example/news/{file}-{number}\r\n\r\n"
                )
                warc.write(_packed(head.encode()) + _packed(answer + b"\r\n\r\n"))
    return folder


@cache
def _packed(data: bytes) -> bytes:
    return gzip.compress(data, 6)
