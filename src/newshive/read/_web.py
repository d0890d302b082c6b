"""WARC files, saved pages and saved feeds, extracted on all cores."""

import gzip
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from io import BufferedIOBase
from itertools import chain, islice
from multiprocessing import current_process
from pathlib import Path
from signal import SIG_IGN, SIGINT, signal

from newshive.errors import InputError
from newshive.read._documents import Document, extract_batch
from newshive.read._formats import GZIP
from newshive.read._inputs import Input, unreadable
from newshive.read._values import MAX_ROW
from newshive.read._warc import warc_documents
from newshive.rows import Problem, Row

_BATCH_DOCUMENTS, _BATCH_BYTES = 16, 4 * 2**20
_WORTH_A_POOL = 8
"""Fewer batches than this are done before workers could start."""

_Batch = list[Document | Problem]


def web_rows(inputs: Iterable[Input], timezone: str, report: Callable[[Problem], None]) -> Iterator[Row]:
    """Yield the rows in the order of the inputs, however many cores there are."""
    batches = _batches(chain.from_iterable(map(_documents, inputs)))
    for result in chain.from_iterable(_extracted(batches, timezone)):
        if isinstance(result, Problem):
            report(result)
        else:
            yield result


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


def _extracted(batches: Iterator[_Batch], timezone: str) -> Iterator[list[Row | Problem]]:
    # Unlike multiprocessing's, loky's workers do not import the caller's script, so it needs no guard.
    import loky

    first = list(islice(batches, _WORTH_A_POOL))
    workers = loky.cpu_count() if len(first) == _WORTH_A_POOL else 1
    batches = chain(first, batches)
    # A daemon, such as a worker in someone else's pool, may not have children.
    if workers == 1 or current_process().daemon:
        yield from (extract_batch(batch, timezone) for batch in batches)
        return
    with loky.ProcessPoolExecutor(workers, initializer=signal, initargs=(SIGINT, SIG_IGN)) as pool:
        pending: deque[Future[list[Row | Problem]]] = deque()
        try:
            for batch in batches:
                pending.append(pool.submit(extract_batch, batch, timezone))
                if len(pending) > 2 * workers:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)
        except BrokenExecutor:
            raise InputError("A process that extracts pages was killed. Check that memory is free.") from None
