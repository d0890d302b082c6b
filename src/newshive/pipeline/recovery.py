"""Saves the engine's memory now and then, and brings it back to the end of the log on opening."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import zstandard

from newshive.compiled import sources_digest
from newshive.features import Extractor, Features
from newshive.features.extract import TEXT_LIMIT
from newshive.methods import Hive, Method
from newshive.pipeline.batches import batches
from newshive.pipeline.engine import Engine
from newshive.rows import timings
from newshive.store import log, snapshot
from newshive.store.database import Database

_RECALLED = 100_000
_PIECE = 2**20


def effort(features: Features) -> int:
    """What replaying these articles would cost, in units of about one headline."""
    return len(features.sources) + len(features.tokens) // 50


def save(db: Database, engine: Engine, position: int) -> None:
    pieces = _pieces(engine)
    with ThreadPoolExecutor(2) as packers, db.writing():
        packed = packers.map(_packed, pieces.values())
        snapshot.save(db, sources_digest(), position, zip(pieces, packed, strict=True))


def restore(db: Database, method: Method, extractor: Extractor) -> tuple[Engine, int]:
    """Also returns the effort that the next opening would take."""
    with db.reading():
        engine = Engine(method, log.bursts_per_day(db))
        version, position = snapshot.saved(db)
        usable = version is None or (version == sources_digest() and _load(db, engine))
        if usable and (spent := _replay(db, engine, extractor, position, method)) is not None:
            return engine, spent
        logging.getLogger("newshive").info(
            "Another version or machine made this database. Reading its latest articles, once."
        )
        engine, last = Engine(method, log.bursts_per_day(db)), log.last_position(db)
        for first, rows, features in _tail(db, extractor, max(0, last - _RECALLED)):
            stories, topics = np.array([row.story for row in rows]), np.array([row.topic for row in rows])
            engine.recall(first, features, timings(rows), stories, topics)
        engine.resume(log.next_id(db, "story"), log.next_id(db, "topic"))
    save(db, engine, last)
    return engine, 0


def _load(db: Database, engine: Engine) -> bool:
    unfilled = _pieces(engine)
    try:
        for name, packed in snapshot.parts(db):
            unfilled.pop(name)[:] = zstandard.decompress(packed)
    except (zstandard.ZstdError, KeyError, ValueError):
        return False
    return not unfilled


def _replay(db: Database, engine: Engine, extractor: Extractor, position: int, method: Method) -> int | None:
    """Returns the effort, or None if this engine would not have decided what is stored."""
    spent, changes = 0, []
    for first, rows, features in _tail(db, extractor, position):
        decided = engine.decide(first, features, timings(rows))
        if decided.stories != [row.placed for row in rows]:
            return None
        spent += effort(features)
        changes += decided.changes
    # The hive makes its changes after the engine has run.
    return spent if isinstance(method, Hive) or changes == log.changes_after(db, position) else None


def _tail(
    db: Database, extractor: Extractor, position: int
) -> Iterator[tuple[int, Sequence[log.Logged], Features]]:
    for rows in filter(None, batches(log.read_after(db, position, TEXT_LIMIT))):
        yield position + 1, rows, extractor.extract(rows)
        position += len(rows)


def _pieces(engine: Engine) -> dict[str, memoryview]:
    """Its memory in small parts, so that one is stored while the next is packed, and none is copied whole."""
    return {
        f"{name} {start}": array.reshape(-1).view(np.uint8).data[start : start + _PIECE]
        for name, array in engine.state.items()
        for start in range(0, array.nbytes, _PIECE)
    }


def _packed(piece: memoryview) -> bytes:
    return zstandard.ZstdCompressor(level=-1, write_checksum=True).compress(piece)
