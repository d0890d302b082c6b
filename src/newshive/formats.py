"""Writes records as JSON Lines, CSV or Parquet."""

import csv
import io
import re
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from datetime import datetime
from itertools import count, islice
from operator import attrgetter
from pathlib import Path
from typing import Any, BinaryIO, Literal

import orjson

from newshive.errors import InputError
from newshive.listing import Listing, field_names

Format = Literal["jsonl", "csv", "parquet", "graphml"]

# Legal in a JSON string, but terminals obey the C1 controls and some readers end a line at the other two.
_UNSAFE_IN_JSON = re.compile(rb"\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]")
_FORMULA = re.compile(r"[\t\r]|\s*[-+=@＝＋－＠]")
_PARQUET_ROWS = 20_000


def to_json(value: object) -> bytes:
    encoded = orjson.dumps(value, option=orjson.OPT_UTC_Z)
    return (
        encoded
        if encoded.isascii()
        else _UNSAFE_IN_JSON.sub(lambda c: b"\\u%04x" % ord(c[0].decode()), encoded)
    )


def format_of(path: Path | None) -> Format:
    formats: dict[str, Format] = {
        "": "jsonl",
        ".jsonl": "jsonl",
        ".ndjson": "jsonl",
        ".csv": "csv",
        ".parquet": "parquet",
    }
    if found := formats.get(path.suffix.lower() if path else ""):
        return found
    raise InputError(
        f"The format of {path} is not clear. End it in .jsonl, .csv or .parquet, or give --format."
    )


def write(kind: type[Any], records: Iterable[Any], format: Format, out: BinaryIO) -> None:
    if format == "jsonl":
        out.writelines(to_json(record) + b"\n" for record in records)
    elif format == "csv":
        _write_csv(kind, records, out)
    else:
        _write_parquet(kind, iter(records), out)


def _write_csv(kind: type[Any], records: Iterable[Any], out: BinaryIO) -> None:
    names = list(_columns(kind))
    readers = list(map(attrgetter, names))
    text = io.TextIOWrapper(out, "utf-8", newline="")
    try:
        writer = csv.writer(text)
        writer.writerow(names)
        writer.writerows([_cell(read(record)) for read in readers] for record in records)
    finally:
        text.detach()


def _columns(kind: type[Any]) -> Iterator[str]:
    """A record inside a record gives columns such as `story.title`."""
    for field in fields(kind):
        if is_dataclass(field.type):
            yield from (f"{field.name}.{name}" for name in field_names(field.type))
        else:
            yield field.name


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    if isinstance(value, dict):
        return to_json(value).decode() if value else ""
    if isinstance(value, tuple):
        value = "; ".join(map(str, value))
    # The apostrophe keeps a spreadsheet from running a headline as a formula.
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _write_parquet(kind: type[Any], records: Iterator[Any], out: BinaryIO) -> None:
    import polars

    with tempfile.TemporaryDirectory() as folder:
        parts = []
        for number in count():
            part = Listing(kind, islice(records, _PARQUET_ROWS))
            parts.append(Path(folder, f"{number}.parquet"))
            part.to_polars().write_parquet(parts[-1], compression="lz4")
            if len(part) < _PARQUET_ROWS:
                break
        polars.scan_parquet(parts, glob=False).sink_parquet(out)
