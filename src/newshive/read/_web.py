"""WARC files, saved pages and saved feeds, and their extraction."""

import gzip
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from functools import partial
from io import BufferedIOBase
from itertools import chain, islice
from multiprocessing import current_process
from pathlib import Path
from signal import SIG_IGN, SIGINT, signal

from newshive.errors import InputError
from newshive.read._documents import Document, extract_batch
from newshive.read._files import unreadable
from newshive.read._formats import GZIP
from newshive.read._inputs import Input
from newshive.read._rows import Mapper
from newshive.read._values import MAX_ROW
from newshive.read._warc import warc_documents
from newshive.rows import Problem, Row
from newshive.workers import Workers

_BATCH_DOCUMENTS, _BATCH_BYTES = 16, 4 * 2**20
_WORTH_A_POOL = 8
"""Fewer batches than this are done before workers could start."""

_Batch = list[Document | Problem]


def extracted(inputs: Iterable[Input], timezone: str, mapper: Mapper) -> Iterator[Row | Problem]:
    """In the order of the inputs, however many processes share the work."""
    batches = _batches(chain.from_iterable(map(_documents, inputs)))
    return chain.from_iterable(mapper(partial(extract_batch, timezone=timezone), batches))


def _documents(source: Input) -> Iterator[Document | Problem]:
    try:
        stream: BufferedIOBase = source.stream
        if source.stream.peek(2).startswith(GZIP):
            stream = gzip.GzipFile(fileobj=stream)
        if source.web_kind == "warc":
            yield from warc_documents(stream, source.path)
        else:
            name = Path(source.path).name if source.file else None
            yield Document(source.path, 1, source.web_kind or "", stream.read(MAX_ROW + 1), name)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        yield Problem(source.path, 1, f"the file is a cut-off or damaged gzip ({error})", skipped=True)
    except OSError as error:
        raise unreadable(source.path, error) from None


def _batches(items: Iterable[Document | Problem]) -> Iterator[_Batch]:
    batch: _Batch = []
    size = 0
    for item in items:
        batch.append(item)
        size += len(item.data) if isinstance(item, Document) else 0
        if len(batch) >= _BATCH_DOCUMENTS or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def on_all_cores(
    extract: Callable[[_Batch], list[Row | Problem]], batches: Iterable[_Batch]
) -> Iterator[list[Row | Problem]]:
    # Unlike multiprocessing's, loky's workers do not import the caller's script, so it needs no guard.
    import loky

    batches = iter(batches)
    first = list(islice(batches, _WORTH_A_POOL))
    workers = loky.cpu_count() if len(first) == _WORTH_A_POOL else 1
    batches = chain(first, batches)
    # A daemon, such as a worker in someone else's pool, may not have children.
    if workers == 1 or current_process().daemon:
        yield from map(extract, batches)
        return
    with loky.ProcessPoolExecutor(workers, initializer=signal, initargs=(SIGINT, SIG_IGN)) as pool:
        try:
            yield from Workers(pool.submit, workers).in_order(extract, batches)
        except BrokenExecutor:
            raise InputError("A process that extracts pages was killed. Check that memory is free.") from None
