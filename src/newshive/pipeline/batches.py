"""Cuts rows into batches. Where the cuts fall changes speed and memory, and never a result."""

import queue
import threading
from collections.abc import Iterable, Iterator
from typing import TypeVar

from newshive.rows import Written

_FEWEST_ROWS, _MOST_ROWS = 4000, 32_000
_STORED_PER_ROW = 10
"""A commit writes most of the digests' index again, so batches grow with the store to keep that cost flat."""
_MOST_CHARACTERS = 2_000_000
_PAUSE = 0.2

T = TypeVar("T", bound=Written)


def batches(rows: Iterable[T | None], stored: int = 0) -> Iterator[list[T]]:
    """An empty batch asks that all before it be stored now: the input paused (a None), ended or failed."""
    batch: list[T] = []
    size, most = 0, _most_rows(stored)
    try:
        for row in rows:
            if row is None:
                yield from (batch, [])
                batch, size = [], 0
                continue
            batch.append(row)
            size += len(row.title) + len(row.text)
            if size > _MOST_CHARACTERS or len(batch) == most:
                yield batch
                stored += len(batch)
                batch, size, most = [], 0, _most_rows(stored)
    except Exception:
        yield from (batch, [])
        raise
    yield from (batch, [])


def _most_rows(stored: int) -> int:
    return min(max(stored // _STORED_PER_ROW, _FEWEST_ROWS), _MOST_ROWS)


def with_pauses(rows: Iterable[T]) -> Iterator[T | None]:
    """Yields None while a pipe is silent, so that its rows are stored and its alerts sent meanwhile."""
    arrivals: queue.Queue[T | BaseException] = queue.Queue(256)

    def listen() -> None:
        try:
            for row in rows:
                arrivals.put(row)
            arrivals.put(StopIteration())
        except BaseException as error:
            arrivals.put(error)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            arrival = arrivals.get(timeout=_PAUSE)
        except queue.Empty:
            yield None
            continue
        if isinstance(arrival, StopIteration):
            return
        if isinstance(arrival, BaseException):
            raise arrival
        yield arrival
