"""From a stream of bytes to the reader of its format."""

import csv
import io
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import BinaryIO, TextIO

from isal import igzip, igzip_lib

from newshive.errors import InputError
from newshive.read._binary import read_parquet, read_workbook
from newshive.read._csv import read_csv
from newshive.read._json import read_json
from newshive.read._values import Record, also
from newshive.rows import Layout

_LINES = (".jsonl", ".ndjson")
_JSON = (".json", *_LINES)
_TABLES = (".csv", ".tsv")
TABULAR = (*_JSON, *_TABLES, ".parquet", ".xlsx")
GZIP = b"\x1f\x8b"

_BINARY = {b"PAR1": read_parquet, b"PK\x03\x04": read_workbook, b"\xd0\xcf\x11\xe0": read_workbook}
# Code pages that resemble Windows-1252 are left out: a few accents are often mistaken for them.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS += ["cp1252", "cp1251", "gb18030", "cp932", "cp949"]
_EXAMINED = 64 * 2**20
BLANK = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # with the bytes of byte-order marks and of UTF-16's padding


def bare_name(path: str) -> str:
    return path.lower().removesuffix(".gz")


def read_stream(stream: io.BufferedReader, path: str, layout: Layout) -> Iterator[Record]:
    """Yield the records of any supported format, gzipped or not."""
    name, rewinds = bare_name(path), stream.seekable()
    try:
        with ExitStack() as stack:
            if zipped := stream.peek(2).startswith(GZIP):
                # Three times as fast as the standard library's, but it gives up a little before any damage.
                stream = stack.enter_context(igzip.open(stream))  # type: ignore[no-untyped-call]
            head = stream.peek(4096)
            if read_binary := _BINARY.get(head[:4]):
                file: BinaryIO = stream
                if zipped or not rewinds:
                    file = stack.enter_context(tempfile.TemporaryFile())
                    shutil.copyfileobj(stream, file)
                    file.seek(0)
                yield from read_binary(file, path, layout)
            elif name.endswith(_JSON) or (not name.endswith(_TABLES) and head.lstrip(BLANK)[:1] in b"{["):
                with _decoded(stream, json.detect_encoding(head)) as text:
                    yield from read_json(text, path, layout, name.endswith(_LINES))
            else:
                # A pipe is handed on as it arrives, so only its byte-order mark can be gone by.
                encoding = _encoding(stream) if rewinds else json.detect_encoding(head)
                with _decoded(stream, encoding) as text:
                    yield from _owning_up(read_csv(text, path, layout), encoding)
    except (EOFError, igzip.BadGzipFile, igzip_lib.IsalError) as error:  # type: ignore[misc]
        raise InputError(f"{path} is a cut-off or damaged gzip ({error}). Copy or export it again.") from None
    except (UnicodeError, csv.Error) as error:
        raise InputError(f"{path} cannot be read as text ({error}). Save it as UTF-8 CSV or JSON.") from None


@contextmanager
def _decoded(stream: BinaryIO, encoding: str) -> Iterator[TextIO]:
    # Bytes that do not decode live on as surrogates, to be reported with their row.
    text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    try:
        yield text
    finally:
        if not stream.closed:
            text.detach()  # Standard input is not ours to close.


def _encoding(stream: BinaryIO) -> str:
    import chardet

    start = stream.tell()
    # Whole lines, so that no character is cut in two.
    parts = iter(lambda: stream.read(_EXAMINED) + stream.readline(_EXAMINED), b"")
    part = next(parts, b"")
    if part.isascii() and 0 not in part:  # Plain ASCII fits most encodings, so the first accent must decide.
        part += next((later for later in parts if not later.isascii()), b"")
    found = chardet.detect(part, max_bytes=len(part) + 1, include_encodings=_ENCODINGS)
    stream.seek(start)
    if found["encoding"] is None:
        raise UnicodeError("it holds binary data")
    return found["encoding"]


def _owning_up(records: Iterator[Record], encoding: str) -> Iterator[Record]:
    """A legacy encoding can only be guessed, so the guess is reported with the first row that it affects."""
    if not encoding.lower().startswith("utf"):
        for line, fields, flaw in records:
            if fields and not "".join(fields.values()).isascii():
                yield (
                    line,
                    fields,
                    also(flaw, f"the file was read as {encoding}; if wrongly, save it as UTF-8"),
                )
                break
            yield line, fields, flaw
    yield from records
