"""Times the pages and the API over HTTP, idle and while `newshive run` adds to the same database.

    uv run python benchmarks/dashboard.py FILE.jsonl.gz [--rounds 40] [--rates 0 100 inf]

FILE fills the database. The ingest then feeds it again and again through standard input, with later dates and
reversed headlines so that the rows are no reprints, at each of `--rates` in articles a second.
One client asks for each address in turn, about stories, topics and words drawn from those that lead.
"""

import argparse
import gzip
import json
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime, timedelta
from http.client import HTTPConnection
from itertools import chain, count, islice
from math import inf
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import quote

from newshive import Newshive

NEWSHIVE = [sys.executable, "-m", "newshive"]
ADDRESSES = [
    *("/", "/?as_of={moment}", "/bursts", "/stories", "/topics", "/growth", "/stories/{story}"),
    *("/topics/{topic}", "/articles/{article}", "/search?q={word}", "/hive", "/sources", "/alerts"),
    *("/api/stories", "/api/topics", "/api/bursts", "/api/search?q={word}", "/api/stories/{story}"),
    *("/feeds/stories.atom", "/healthz"),
]


def sequel(file: Path) -> Iterator[bytes]:
    with gzip.open(file) as lines:
        rows = [json.loads(line) for line in lines]
    dates = [datetime.fromisoformat(row["published"]) for row in rows]
    for lap in count(1):
        shift = lap * (max(dates) - min(dates) + timedelta(minutes=1))
        for row, date in zip(rows, dates, strict=True):
            title = " ".join(reversed(row["title"].split()))
            yield json.dumps(row | {"title": title, "published": (date + shift).isoformat()}).encode() + b"\n"


@contextmanager
def ingesting(db: Path, rows: Iterator[bytes], rate: float) -> Iterator[None]:
    command, stop = [*NEWSHIVE, "run", "-", "--db", db], threading.Event()
    quiet = subprocess.DEVNULL
    with (
        Newshive(db) as news,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet) as run,
    ):

        def feed() -> None:
            while not stop.wait(0 if rate == inf else 1):
                run.stdin.write(b"".join(islice(rows, 500 if rate == inf else round(rate))))
                run.stdin.flush()

        stored, feeder = news.overview().articles, threading.Thread(target=feed)
        feeder.start()
        try:
            while news.overview().articles == stored:
                if run.poll() is not None:
                    raise SystemExit("The ingest failed.")
                time.sleep(0.1)
            yield
        finally:
            stop.set()
            feeder.join()


def subjects(news: Newshive, rounds: int) -> list[dict[str, str]]:
    chance, last = random.Random(0), news.overview().last
    stories, topics = news.stories(limit=100), news.topics(limit=20)
    return [
        {
            "story": (story := chance.choice(stories)).id,
            "topic": chance.choice(topics).id,
            "article": chance.choice(news.articles(story=story.id)).key,
            "word": quote(story.words[0]),
            "moment": f"{last - timedelta(hours=chance.uniform(1, 72)):%Y-%m-%dT%H:%M}",
        }
        for _ in range(rounds)
    ]


def measure(host: str, drawn: list[dict[str, str]]) -> dict[str, list[float]]:
    connection, times = HTTPConnection(host), defaultdict(list)
    for names in drawn:
        for address in ADDRESSES:
            path, started = address.format(**names), time.perf_counter()
            while path:  # A merged story leads to its successor.
                connection.request("GET", path)
                response = connection.getresponse()
                body, path = response.read(), response.headers["location"]
            times[address].append(1000 * (time.perf_counter() - started))
            if response.status != 200:
                raise SystemExit(f"{address.format(**names)} answered {response.status}: {body[:200]}")
    connection.close()
    return times


def report(times: dict[str, list[float]]) -> None:
    print(f"  {'ms':28} {'median':>7} {'p95':>7}")
    for address, taken in (times | {"all": list(chain(*times.values()))}).items():
        print(f"  {address:28} {median(taken):7.0f} {quantiles(taken, n=20, method='inclusive')[-1]:7.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--rates", type=float, nargs="+", default=[0, 100, inf])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        db, rows = Path(folder, "news.db"), sequel(options.file)
        subprocess.run([*NEWSHIVE, "run", options.file, "--db", db], check=True, capture_output=True)
        command = [*NEWSHIVE, "serve", "--port", "0", "--db", db]
        with Newshive(db) as news:
            news.prepare_search()
            with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
                try:
                    host = re.search(r"http://([^/]+)", server.stderr.readline())[1]
                    measure(host, subjects(news, 1))  # compiles the templates
                    for rate in options.rates:
                        drawn = subjects(news, options.rounds)
                        with ingesting(db, rows, rate) if rate else nullcontext():
                            before, started = news.overview().articles, time.perf_counter()
                            times = measure(host, drawn)
                            after, seconds = news.overview().articles, time.perf_counter() - started
                        print(f"{rate:g} a second: from {before:,} to {after:,} articles in {seconds:.0f} s")
                        report(times)
                finally:
                    server.terminate()


if __name__ == "__main__":
    main()
