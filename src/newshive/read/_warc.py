"""The pages in a WARC file."""

import math
import zlib
from collections.abc import Iterator
from datetime import UTC
from gzip import BadGzipFile
from io import BufferedIOBase

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord
from warcio.statusandheaders import StatusAndHeadersParserException

from newshive.dates import read_web_date
from newshive.read._documents import Document
from newshive.read._values import MAX_ROW
from newshive.rows import Problem

_MOST_HEADERS = 2**20


class _UpToDamage:
    """Ends where a gzip is cut off, and remembers that it was. warcio would take that for the end."""

    def __init__(self, stream: BufferedIOBase) -> None:
        self._stream = stream
        self.damaged = False
        self.allowance: float = _MOST_HEADERS
        """How many more bytes it gives. warcio would gather a header of any length."""

    def read(self, size: int = -1) -> bytes:
        try:
            data = b"" if self.damaged or self.allowance < 0 else self._stream.read1(size)
        except (EOFError, BadGzipFile, zlib.error):
            self.damaged = True
            return b""
        self.allowance -= len(data)
        return data


def warc_documents(stream: BufferedIOBase, path: str) -> Iterator[Document | Problem]:
    """Yield the HTML responses, numbered as records. Requests, images and the like are passed over."""
    source = _UpToDamage(stream)
    records = WARCIterator(source, no_record_parse=True)
    records.INC_RECORD = ""  # It would print what is reported below.
    whole, cut = 0, False
    try:
        for record in records:
            cut = True
            if not record.rec_headers.get_header("Content-Length"):
                break
            faults = records.err_count
            _load_http_headers(records, record)
            if source.allowance < 0:
                break
            source.allowance = math.inf
            page = _page(record, path, whole + 1)
            records.read_to_end()
            source.allowance = _MOST_HEADERS
            if record.raw_stream.limit:
                break
            whole, cut = whole + 1, False
            if records.err_count > faults:
                yield Problem(
                    path, whole, "the record is truncated: it runs past its stated length", skipped=True
                )
            elif page:
                yield page
    except (ArchiveLoadFailed, StatusAndHeadersParserException, EOFError):
        cut = True
    if cut or source.damaged or source.allowance < 0:
        fault = "the WARC is truncated or damaged here"
        if source.allowance < 0:
            fault = f"the record's headers are larger than the limit of {_MOST_HEADERS >> 20} MB"
        reason = f"{fault}; its {whole} whole records before this were read"
        yield Problem(path, whole + 1, reason, skipped=True)


def _address(record: ArcWarcRecord) -> str | None:
    """None unless the record may hold a page."""
    is_content = record.rec_type in ("response", "resource")
    return record.rec_headers.get_header("WARC-Target-URI") if is_content else None


def _load_http_headers(records: WARCIterator, record: ArcWarcRecord) -> None:
    # Parsed here, because inside warcio's loop a cut in these headers passes for the end of the file.
    if url := _address(record):
        record.http_headers = records.loader.load_http_headers(
            record.rec_type, url, record.raw_stream, record.length
        )


def _page(record: ArcWarcRecord, path: str, number: int) -> Document | Problem | None:
    header, http = record.rec_headers.get_header, record.http_headers
    if not (url := _address(record)):
        return None
    content_type = http.get_header("Content-Type") if http else record.content_type
    if "html" not in (content_type or "html").lower():
        return None
    if http and http.get_statuscode() != "200":
        return Problem(path, number, f"{url} answered {http.get_statuscode()}", skipped=True)
    data = record.content_stream().read(MAX_ROW + 1)
    captured = read_web_date(header("WARC-Date"), UTC)
    return Document(path, number, "page", data, header("WARC-Record-ID"), url, content_type, captured)
