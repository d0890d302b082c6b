"""A month of `watch` in one process, on a clock that leaps from round to round.

uv run python benchmarks/month.py [DAYS]

Five papers, served by another process, publish 300 articles a day. Each fails for 8 hours every five days,
one hangs up instead, and all fail on day 12. Alerts go to one of them. It needs Linux with glibc.
"""

import multiprocessing
import sys
import tempfile
import threading
import time
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import ExitStack
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median
from typing import NamedTuple

import memory_use
from local_news import Paper, invented_stream, time_of

from newshive import Newshive, Rule
from newshive.collect import watcher
from newshive.collect.network import Network
from newshive.fetch import _hosts
from newshive.moments import DAY, HOUR, MINUTE
from newshive.store import links, sources

PER_DAY, PAPERS, ROUND = 300, 5, 30 * MINUTE
FIGURE = Path(__file__).parent.parent / "docs" / "plots" / "month.png"


class Day(NamedTuple):
    resident: float
    resident_less_buffers: float
    allocated: float
    allocated_less_caches: float
    files: int
    threads: int
    milliseconds: float


PANELS = (
    "Resident MB",
    "Less SQLite's cache and the working set",
    "Allocated MB",
    "Less the bounded caches",
    "Open files",
    "Threads",
    "CPU ms a round",
)


def publish(pipe: Connection, days: int) -> None:
    """Shows the papers as they stand at each time that it is sent, until that is None."""
    rows, papers = invented_stream(days * PER_DAY, PER_DAY), [Paper() for _ in range(PAPERS)]
    for number, paper in enumerate(papers):
        paper.articles = [(row["title"], time_of(row)) for row in rows[number::PAPERS]]
    with Network(0) as network, ExitStack() as stack:
        pipe.send(
            (
                start := time_of(rows[0]),
                [stack.enter_context(network.entered(one.site())).port for one in papers],
            )
        )
        while now := pipe.recv():
            day, second = divmod(now - start, DAY)
            for number, paper in enumerate(papers):
                out = bisect_right(paper.articles, now, key=lambda article: article[1])
                down = day == 11 or (day % PAPERS == number and 8 * HOUR <= second < 16 * HOUR)
                paper.listed = range(max(0, out - 100), out)
                paper.fault = "" if not down else "hangs up" if number == 1 else "500"
            pipe.send(None)
    pipe.send(len(set(papers[0].alerted)))


class Month:
    """The clock of one unending `watch`, which moves on whenever nothing is due."""

    def __init__(self, news: Newshive, pipe: Connection, start: int) -> None:
        self._news, self._pipe, self.now = news, pipe, start
        self.days: list[Day] = []

    def live(self, days: int) -> Iterator[None]:
        """Yields to let the loop of `watch` take one step."""
        for day in range(days):
            rounds = []
            for _ in range(DAY // ROUND):
                self._pipe.send(self.now + ROUND)
                self._pipe.recv()
                started = time.process_time()
                # What a round fetches is logged once the clock has moved a little more.
                for leap in (ROUND - watcher._FILE_EVERY, watcher._FILE_EVERY):
                    self.now += leap
                    yield
                    while self._is_due():
                        yield
                self._news._courier.finish(30)
                rounds.append(1000 * (time.process_time() - started))
            self.days.append(self._measure(median(rounds)))
            print(f"day {day + 1}:", *(f"{value:.2f}" for value in self.days[-1]), flush=True)

    def _is_due(self) -> bool:
        with (db := self._news._db).reading():
            return bool(sources.due(db, self.now) or links.due(db, self.now))

    def _measure(self, milliseconds: float) -> Day:
        resident, sqlite = memory_use.resident(), memory_use.sqlite()
        working_set = memory_use.touched(self._news._intake.writer()._engine.state.values())
        allocated, uncached = memory_use.allocated_with_and_without_caches()
        files, threads = (len(list(Path("/proc/self", name).iterdir())) for name in ("fd", "task"))
        less_buffers = resident - sqlite - working_set
        return Day(resident, less_buffers, allocated, uncached - sqlite, files, threads, milliseconds)


def watch(pipe: Connection, db: Path, days: int) -> list[Day]:
    start, ports = pipe.recv()
    _hosts._REST = 0  # The 30 real seconds for which a dead host is left alone would be days here.
    watcher._HEED = 0.02  # It sleeps for this long in each round.
    with Newshive(db) as news:
        news.add_sources(*(f"http://127.0.0.1:{port}/feed" for port in ports), delay=0)
        news.alerts.connect("hook", f"json://127.0.0.1:{ports[0]}/hook")
        news.alerts.add(Rule(on=("burst", "story", "failure")))
        month, stop = Month(news, pipe, start), threading.Event()
        steps = month.live(days)

        def clock() -> int:
            return month.now

        def chores() -> None:
            news._courier.turn()
            if next(steps, "over"):
                stop.set()

        with news._watching(0, clock, lambda _: None) as loop, news._courier.going_by(clock):
            loop.run(False, stop, chores, "greedy")
        pipe.send(None)
        print(f"{news.overview().articles} of {days * PER_DAY} articles")
        print(f"{pipe.recv()} alerts arrived; {len(news.alerts.outbox(limit=None))} are of the last 30 days")
        arrays = news._intake.writer()._engine.state.values()
        size = sum(array.nbytes for array in arrays) / 2**20
        print(f"The working set has touched {memory_use.touched(arrays):.0f} of its {size:.0f} MB")
        print(f"SQLite holds {memory_use.sqlite():.0f} MB")
    return month.days


def draw(days: list[Day]) -> None:
    """Memory is drawn as its rise, since a slow leak would not show beside the whole."""
    import matplotlib.pyplot as plt

    figure, (memory, handles, speed) = plt.subplots(1, 3, figsize=(12, 4), layout="constrained")
    numbers, columns = range(1, len(days) + 1), list(zip(PANELS, zip(*days, strict=True), strict=True))
    for label, values in columns[:4]:
        memory.plot(numbers, [value - values[0] for value in values], label=label)
    for label, values in columns[4:]:
        (speed if label == PANELS[-1] else handles).plot(numbers, values, label=label)
    memory.set(title="Rise since the first day")
    for axis in (handles, speed):
        axis.set_ylim(0, 1.3 * axis.get_ylim()[1])
    for axis in (memory, handles, speed):
        axis.set(xlabel="Day")
        axis.legend(frameon=False, fontsize="small", loc="upper left")
    figure.savefig(FIGURE, dpi=90)


if __name__ == "__main__":
    print(*PANELS, sep="; ")
    length, (ours, theirs) = int(sys.argv[1]) if sys.argv[1:] else 30, multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=publish, args=(theirs, length), daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        draw(watch(ours, Path(folder, "news.db"), length))
