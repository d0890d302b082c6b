"""Adding articles: the first run, each format, and each method through each interface."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from newshive import Newshive
from newshive.methods import METHODS
from timing import inputs
from timing.bench import COST, NEWSHIVE, Bench, apart, measure, table, timed

_WRITERS = {
    "JSON Lines": (".jsonl", inputs.write_lines),
    "JSON Lines, gzipped": (".jsonl.gz", inputs.write_lines),
    "JSON": (".json", inputs.write_json),
    "CSV": (".csv", inputs.write_csv),
    "Parquet": (".parquet", inputs.write_parquet),
    "xlsx": (".xlsx", inputs.write_workbook),
    "RSS, 100 items a file": ("-feeds", inputs.write_feeds),
}
_SMALL = 200
_LARGE = {"adaptive": 20_000, "containers": 5000, "hive": 2000}
_SECONDS_OF_SINGLES = 2


def start(bench: Bench) -> None:
    """A run of one article, with and without Numba's cache."""
    one = inputs.write_lines(bench.scratch / "one.jsonl", inputs.rows_of(bench.stream("wire"), 1))
    first, later = (
        measure(*NEWSHIVE, "run", one, "--db", bench.new_db(), NUMBA_CACHE_DIR=bench.scratch / "numba")
        for _ in range(2)
    )
    table(("Run", *COST), [("The first, which compiles", *first.cells()), ("A later one", *later.cells())])


def formats(bench: Bench) -> None:
    """The whole `run` process on full articles in each format."""
    table(("Format", "Articles", *COST), _formats(bench))


def _formats(bench: Bench) -> Iterator[tuple[object, ...]]:
    for name, (ending, write) in _WRITERS.items():
        for count in (_SMALL, 20_000):
            path = bench.scratch / f"{count}{ending}"
            apart(_write, write, path, bench.stream("wire"), count)
            yield name, f"{count:,}", *bench.run(path).cells()
    pages = inputs.pages(bench.data)
    for some in (pages[:20], pages):
        yield "Saved pages", len(some), *bench.run(*some).cells()
    for count in (20, 1000):
        warc = apart(inputs.write_warcs, bench.scratch / f"warc-{count}", bench.data, 1, count)
        yield "WARC", f"{count:,}", *bench.run(warc).cells()


def _write(write, path: Path, stream: Path, count: int) -> None:
    write(path, list(inputs.rows_of(stream, count)))


def methods(bench: Bench) -> None:
    """Articles a second into a new database. Only the command's figure includes starting Python."""
    ways = ("`run`", "Python, dicts", "Polars frame", "pandas frame", "One at a time")
    table(("Method", "Full articles", *ways), _methods(bench))


def _methods(bench: Bench) -> Iterator[tuple[object, ...]]:
    for method in METHODS:
        for count in (_SMALL, _LARGE[method]):
            file = inputs.write_lines(
                bench.scratch / "some.jsonl.gz", inputs.rows_of(bench.stream("wire"), count)
            )
            # This comes first, because it compiles whatever the method needs.
            rates = apart(_from_python, bench, file, method)
            rates.insert(0, count / bench.run(file, "--method", method).seconds)
            yield method, f"{count:,}", *(f"{rate:,.0f}" for rate in rates)


def _from_python(bench: Bench, file: Path, method: str) -> list[float]:
    import pandas
    import polars

    def add(records: object) -> None:
        with Newshive(bench.new_db(), method=method) as news:
            news.add(records)

    rows = list(inputs.rows_of(file))
    add(rows[:_SMALL])
    frames = polars.DataFrame(rows, infer_schema_length=None), pandas.DataFrame(rows)
    rates = [len(rows) / timed(add, records) for records in (rows, *frames)]
    with Newshive(bench.new_db(), method=method) as news:
        news.add(rows[: len(rows) // 2])
        times: list[float] = []
        for row in rows[len(rows) // 2 :]:
            times.append(timed(news.add, row))
            if sum(times) > _SECONDS_OF_SINGLES:
                break
    return [*rates, len(times) / sum(times)]


def live(bench: Bench) -> None:
    """`crawl` and `watch` on loopback, with no delay between requests."""
    seconds, articles = apart(_crawl, bench)
    table(("Crawl of a local newsroom", "Time"), [(f"{articles} articles found", f"{seconds:.1f} s")])
    print(flush=True)
    subprocess.run([sys.executable, Path(__file__).parent.parent / "watch_feeds.py"], check=True)


def _crawl(bench: Bench) -> tuple[float, int]:
    from hive_trial import crawl, read_set

    from newshive import Hive

    rows, trials = read_set(bench.data / "stories", "roundups"), []
    return timed(lambda: trials.append(crawl(rows, Hive()))), len(trials[0][0])
