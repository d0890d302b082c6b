"""Whether cost stays flat: one more article, a million articles, and a file beyond memory."""

import resource
import time
from bisect import bisect_left
from itertools import islice, pairwise
from pathlib import Path
from statistics import quantiles

from newshive import Newshive
from timing import inputs
from timing.bench import COST, NEWSHIVE, Bench, apart, measure, megabytes, table, timed

_SINGLES = 2000
_CAP, _ROUNDS_OF_WIRE = 1200 * 2**20, 26
_CAPPED = f"""import resource, runpy
resource.setrlimit(resource.RLIMIT_DATA, ({_CAP}, {_CAP}))
runpy.run_module("newshive", run_name="__main__")"""


def one_more(bench: Bench) -> None:
    """From Python, into a store of 200,000 headlines, each article committed by itself."""
    db, more = bench.new_db(), bench.scratch / "more.jsonl.gz"
    measure(*NEWSHIVE, "run", bench.stream("headlines"), "--db", db)
    apart(_write_sequel, bench.stream("headlines"), more)
    opening, times = apart(_add_singly, db, more)
    cuts = quantiles(times, n=100)
    table(
        ("Imports, opening and the first article", "Median", "99th percentile", f"Slowest of {len(times):,}"),
        [(f"{opening:.2f} s", *(f"{1000 * seconds:.1f} ms" for seconds in (cuts[49], cuts[98], max(times))))],
    )


def _write_sequel(stream: Path, path: Path) -> None:
    count = sum(1 for _ in inputs.rows_of(stream))
    inputs.write_lines(path, islice(inputs.repeated(stream, 2), count, count + 1 + _SINGLES))


def _add_singly(db: Path, more: Path) -> tuple[float, list[float]]:
    first, *rest = inputs.rows_of(more)
    started = time.perf_counter()
    with Newshive(db) as news:
        news.add(first)
        return time.perf_counter() - started, [timed(news.add, row) for row in rest]


def million(bench: Bench) -> None:
    """The headlines five times over in one file, with later dates and respelt words."""
    file = bench.scratch / "million.jsonl"
    apart(_write_repeated, bench.stream("headlines"), file, 5, ("title",))
    reading, tenths, closing, peak = apart(_add_in_tenths, bench.new_db(), file)
    table(
        ("Reading and sorting", "Each tenth, in seconds", "Closing", "Last tenth to second", "Peak memory"),
        [
            (
                f"{reading:.1f} s",
                " ".join(f"{tenth:.2f}" for tenth in tenths),
                f"{closing:.1f} s",
                f"{tenths[9] / tenths[1]:.2f}",
                f"{peak:.0f} MB",
            )
        ],
    )


def _write_repeated(stream: Path, path: Path, times: int, fields: tuple[str, ...]) -> None:
    inputs.write_lines(path, inputs.repeated(stream, times, fields))


def _add_in_tenths(db: Path, file: Path) -> tuple[float, list[float], float, float]:
    counts, times = [0], [0.0]

    def note(now) -> None:
        if now.stage == "reading":
            times[0] = time.perf_counter()
        elif now.done > counts[-1]:
            counts.append(now.done)
            times.append(time.perf_counter())

    def when(count: int) -> float:
        after = max(1, bisect_left(counts, count))
        share = (count - counts[after - 1]) / (counts[after] - counts[after - 1])
        return times[after - 1] + share * (times[after] - times[after - 1])

    started = time.perf_counter()
    with Newshive(db) as news:
        total = news.add_files(file, on_progress=note).articles
    tenths = [end - start for start, end in pairwise(when(total * tenth // 10) for tenth in range(11))]
    return (
        times[0] - started,
        tenths,
        time.perf_counter() - times[-1],
        megabytes(resource.getrusage(resource.RUSAGE_SELF)),
    )


def beyond_memory(bench: Bench) -> None:
    """The whole `run` process on a file that is larger than the memory that it may have."""
    file, db = bench.scratch / "large.jsonl", bench.new_db()
    apart(_write_repeated, bench.stream("wire"), file, _ROUNDS_OF_WIRE, ("title",))
    cost = measure(NEWSHIVE[0], "-c", _CAPPED, "run", file, "--db", db)
    with Newshive(db) as news:
        sizes = (f"{size / 2**20:,.0f} MB" for size in (file.stat().st_size, _CAP, db.stat().st_size))
        table(
            ("Articles", "File", "Cap on memory", "Database", *COST),
            [(f"{news.overview().articles:,}", *sizes, *cost.cells())],
        )
