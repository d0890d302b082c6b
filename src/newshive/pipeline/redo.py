"""Leads the logged articles through a new engine."""

from collections.abc import Callable

from newshive.features import Extractor
from newshive.features.extract import TEXT_LIMIT
from newshive.methods import Method
from newshive.pipeline import recovery
from newshive.pipeline.batches import batches
from newshive.pipeline.flights import Flights
from newshive.store import log
from newshive.store.database import Database


def decide_anew(db: Database, method: Method, on_done: Callable[[int], None]) -> None:
    """Replaces all that was decided. The caller holds the lock and the transaction."""
    log.forget_decisions(db)
    log.set_method(db, method)
    extractor, position = Extractor(), 1
    engine, _ = recovery.restore(db, method, extractor)  # With no decisions, it has nothing to replay.
    with Flights(extractor, engine, None) as flights:
        for rows in batches(log.rows(db, TEXT_LIMIT)):
            if rows:
                flights.begin(position, rows)
                position += len(rows)
            for flight in flights.landing(every=not rows):
                log.record(db, flight.first_position, flight.rows, flight.decisions.result())
                on_done(flight.first_position + len(flight.rows) - 1)
    recovery.save(db, engine, position - 1)
