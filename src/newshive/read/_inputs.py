"""Files and standard input, opened one at a time, and which of them come from the web."""

import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import NamedTuple, cast

from newshive.errors import InputError
from newshive.read._files import File, unreadable
from newshive.read._formats import BLANK, GZIP, TABULAR, bare_name

_PAGES = (".html", ".htm", ".xhtml")
_FEEDS = (".xml", ".rss", ".atom", ".rdf")
SUFFIXES = (*TABULAR, ".warc", *_PAGES, *_FEEDS)

_JSON_FEED = re.compile(rb'"version"\s*:\s*"https?:[\\/]+jsonfeed\.org')
_ROOT = re.compile(rb"<(?:(rss|feed|rdf:rdf)|!doctype html|html|head|body)[\s>]", re.IGNORECASE)


class Input(NamedTuple):
    file: File | None
    """None for standard input."""
    path: str
    stream: io.BufferedReader
    web_kind: str | None
    """One of warc, page and feed, or None for rows of fields."""


def open_each(files: Iterable[File | None]) -> Iterator[Input]:
    """Each stays open until the next is asked for."""
    for file in files:
        path = file.shown if file else "<stdin>"
        with ExitStack() as stack:
            try:
                stream = (
                    stack.enter_context(file.open()) if file else cast(io.BufferedReader, sys.stdin.buffer)
                )
                if not hasattr(stream, "peek"):  # A stand-in for standard input, as test runners use.
                    stream = io.BufferedReader(stream)
                    stack.callback(stream.detach)
                head = stream.peek(4096)
            except OSError as error:
                raise unreadable(path, error) from None
            yield Input(file, path, stream, _web_kind(head, bare_name(path)))


def is_wanted(name: str, any_type: bool = False) -> bool:
    """Whether a file that turned up in a folder, or matched a pattern, is read."""
    # Excel keeps a "~$" file beside each workbook that is open.
    return not name.startswith("~$") and (any_type or bare_name(name).endswith(SUFFIXES))


def nothing_in(folder: str) -> InputError:
    return InputError(f"{folder} holds no file to read. Looked for {', '.join(SUFFIXES)}, gzipped or not.")


def _web_kind(head: bytes, name: str) -> str | None:
    if head.startswith(GZIP):
        with suppress(zlib.error):
            head = zlib.decompressobj(wbits=31).decompress(head, 4096)
    head = head[:4096].lstrip(BLANK)
    if head.startswith(b"{") and _JSON_FEED.search(head) and not name.endswith((".jsonl", ".ndjson")):
        return "feed"
    if name.endswith(TABULAR):
        return None
    if head.startswith(b"WARC/") or name.endswith(".warc"):
        return "warc"
    if head.startswith(b"<") and (root := _ROOT.search(head)):
        return "feed" if root[1] else "page"
    return "page" if name.endswith(_PAGES) else "feed" if name.endswith(_FEEDS) else None
