"""Two Dask workers against one, and what each stage costs."""

import gzip
import pickle
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from newshive import Adaptive, Layout
from timing import inputs
from timing.bench import Bench, apart, table

_FILES, _PAGES_EACH = 16, 221


def cluster(bench: Bench) -> None:
    """The whole `run` process on WARCs. The scheduler and its workers are up already, on the same cores."""
    from loopback_cluster import LoopbackCluster

    warcs = apart(inputs.write_warcs, bench.scratch / "warcs", bench.data, _FILES, _PAGES_EACH)
    warm_up = apart(inputs.write_warcs, bench.scratch / "warm-up", bench.data, 4, 100)
    seconds = {}
    with LoopbackCluster(bench.scratch) as dask:
        for count in (1, 2):
            dask.grow_to(count)
            bench.run(warm_up, "--cluster", dask.address)
            runs = [bench.run(warcs, "--cluster", dask.address) for _ in range(bench.rounds)]
            seconds[f"{count} on Dask"] = median(run.seconds for run in runs)
    seconds["No cluster, all cores"] = bench.run(warcs).seconds
    pages, slowest = _FILES * _PAGES_EACH, seconds["1 on Dask"]
    table(
        (f"Workers, for {pages:,} pages", "Time", "Pages a second", "Against one"),
        (
            (name, f"{taken:.1f} s", f"{pages / taken:.0f}", f"{slowest / taken:.2f}")
            for name, taken in seconds.items()
        ),
    )


def stages(bench: Bench) -> None:
    """Processor time for each article. Pages are the real ones; later stages take the full wire articles."""
    table(("Stage", "Runs on", "For each article"), apart(_all_stages, bench))


def _all_stages(bench: Bench) -> list[tuple[str, str, str]]:
    list(_stages(bench, 20, 200))  # loads the libraries and the kernels
    return list(_stages(bench, 2 * _PAGES_EACH, None))


def _stages(bench: Bench, pages: int, articles: int | None) -> Iterator[tuple[str, str, str]]:
    from newshive.features import Extractor
    from newshive.features.remote import excerpts
    from newshive.pipeline.batches import batches
    from newshive.pipeline.engine import Engine
    from newshive.raised import PER_DAY
    from newshive.read import _sort, read_records
    from newshive.read._documents import extract_batch
    from newshive.read._warc import warc_documents
    from newshive.rows import timings
    from newshive.store import log
    from newshive.store.database import Database

    def each(count: int, work: Callable[[], object]) -> str:
        started = time.thread_time()
        results.append(work())
        return f"{1e6 * (time.thread_time() - started) / count:,.0f} µs"

    results: list = []
    warc = next(inputs.write_warcs(bench.scratch / f"stages-{pages}", bench.data, 1, pages).iterdir())
    with gzip.open(warc) as stream:
        yield "Unpacking the WARC", "a worker", each(pages, lambda: list(warc_documents(stream, "")))
    yield "Extraction", "a worker", each(pages, lambda: extract_batch(results[-1], "UTC"))
    sizes = warc.stat().st_size, len(pickle.dumps(results[-1]))
    yield "A page, packed; its row", "", "; ".join(f"{size / pages / 1000:.1f} kB" for size in sizes)

    rows = list(read_records(inputs.rows_of(bench.stream("wire"), articles), Layout(), print))
    count, sent, _sort.MEMORY = len(rows), pickle.dumps(rows), 2**23
    yield (
        "Taking rows in, and sorting on disk",
        "the caller",
        each(count, lambda: list(_sort.sort_by_time(pickle.loads(sent))[1])),
    )
    cut, extractor = list(filter(None, batches(rows))), Extractor()
    yield "Features", "a worker", each(count, lambda: [extractor.extract(batch) for batch in cut])
    features, answers = results[-1], pickle.dumps(results[-1])
    yield (
        "Packing rows, unpacking features",
        "the caller",
        each(count, lambda: ([pickle.dumps(excerpts(batch)) for batch in cut], pickle.loads(answers))),
    )
    firsts, engine = (
        [1 + sum(map(len, cut[:number])) for number in range(len(cut))],
        Engine(Adaptive(), PER_DAY),
    )
    yield (
        "Stories, topics and bursts",
        "the caller, in order",
        each(count, lambda: list(map(engine.decide, firsts, features, map(timings, cut)))),
    )

    def store(path: Path, decided: list[log.Decisions]) -> None:
        db = Database(path, create=True)
        for first, batch, decisions in zip(firsts, cut, decided, strict=True):
            with db.writing():
                log.known(db, [row.digest for row in batch])
                log.append(db, first, batch, decisions)
        db.close()

    path = bench.new_db()
    yield "Storing", "the caller, in order", each(count, lambda: store(path, results[-1]))
    yield "Its share of the database", "", f"{path.stat().st_size / count / 1000:.1f} kB"
