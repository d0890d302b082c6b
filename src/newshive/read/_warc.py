"""The pages in a WARC file."""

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


class _UpToDamage:
    """Ends where a gzip is cut off, and remembers that it was. warcio would take that for the end."""

    def __init__(self, stream: BufferedIOBase) -> None:
        self._stream = stream
        self.damaged = False

    def read(self, size: int = -1) -> bytes:
        try:
            return b"" if self.damaged else self._stream.read1(size)
        except (EOFError, BadGzipFile, zlib.error):
            self.damaged = True
            return b""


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
            page = _page(records, record, path, whole + 1)
            records.read_to_end()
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
    if cut or source.damaged:
        reason = f"the WARC is truncated or damaged here; its {whole} whole records before this were read"
        yield Problem(path, whole + 1, reason, skipped=True)


def _page(records: WARCIterator, record: ArcWarcRecord, path: str, number: int) -> Document | Problem | None:
    header = record.rec_headers.get_header
    url = header("WARC-Target-URI")
    if record.rec_type not in ("response", "resource") or not url:
        return None
    # Parsed here, because inside warcio's loop a cut in these headers passes for the end of the file.
    http = records.loader.load_http_headers(record.rec_type, url, record.raw_stream, record.length)
    record.http_headers = http
    content_type = http.get_header("Content-Type") if http else record.content_type
    if "html" not in (content_type or "html").lower():
        return None
    if http and http.get_statuscode() != "200":
        return Problem(path, number, f"{url} answered {http.get_statuscode()}", skipped=True)
    data = record.content_stream().read(MAX_ROW + 1)
    captured = read_web_date(header("WARC-Date"), UTC)
    return Document(path, number, "page", data, header("WARC-Record-ID"), url, content_type, captured)
