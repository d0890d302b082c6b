"""A month of `watch` in one process, on a clock that leaps from round to round: python benchmarks/month.py

Five papers, served by another process, publish 300 articles a day. Each fails for 8 hours every five days,
one hangs up instead, and all fail on day 12. Alerts go to one of them. It reads /proc, so it needs Linux.
"""

import _sqlite3
import ctypes
import gc
import mmap
import multiprocessing
import sys
import tempfile
import threading
import time
from bisect import bisect_right
from contextlib import ExitStack
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median

import numpy as np
from local_news import Paper, invented_stream, time_of

from newshive import Newshive, Rule
from newshive.collect.network import Network
from newshive.fetch import _hosts
from newshive.moments import DAY, HOUR, MINUTE

DAYS, PER_DAY, PAPERS, ROUND = 30, 300, 5, 30 * MINUTE
PAGE = mmap.PAGESIZE
FIGURE = Path(__file__).parent.parent / "docs" / "plots" / "month.png"
PANELS = (
    "Resident MB",
    "Less SQLite and the working set",
    "Python blocks, thousands",
    "Open files",
    "Threads",
    "CPU ms a round",
)


def publish(pipe: Connection) -> None:
    """Shows the papers as they stand at each time that it is sent, until that is None."""
    rows, papers = invented_stream(DAYS * PER_DAY, PER_DAY), [Paper() for _ in range(PAPERS)]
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


def working_set(news: Newshive) -> float:
    """The resident MB of the engine's arrays. Their size is fixed, and they take memory as they are used."""
    arrays = news._intake.writer()._engine.state.values()
    touched = 0
    with Path("/proc/self/pagemap").open("rb") as pagemap:
        for array in arrays:
            pagemap.seek(array.ctypes.data // PAGE * 8)
            flags = np.frombuffer(pagemap.read(array.nbytes // PAGE * 8), np.uint64)
            # Bit 56 marks a page of this process's own, and so not the shared page of zeros.
            touched += np.count_nonzero(flags & np.uint64(1 << 56))
    return touched * PAGE / 2**20


def usage(news: Newshive) -> tuple[float, ...]:
    gc.collect()
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    resident = int(status["VmRSS"].split()[0]) / 1024
    cache = ctypes.CDLL(getattr(_sqlite3, "__file__", None)).sqlite3_memory_used() / 2**20
    files = len(list(Path("/proc/self/fd").iterdir()))
    return (
        resident,
        resident - cache - working_set(news),
        sys.getallocatedblocks() / 1000,
        files,
        int(status["Threads"]),
    )


def watch(pipe: Connection, db: Path) -> list[tuple[float, ...]]:
    now, ports = pipe.recv()
    days = []
    _hosts._REST = 0  # The 30 real seconds for which a dead host is left alone would be days here.
    with Newshive(db) as news:
        news.add_sources(*(f"http://127.0.0.1:{port}/feed" for port in ports), delay=0)
        news.alerts.connect("hook", f"json://127.0.0.1:{ports[0]}/hook")
        news.alerts.add(Rule(on=("burst", "story", "failure")))
        # One watcher and one courier serve every round, as they do in a `watch` that never ends.
        with news._watching(0, lambda: now, lambda _: None) as watcher, news._courier.going_by(lambda: now):
            for day in range(DAYS):
                rounds = []
                for _ in range(DAY // ROUND):
                    now += ROUND
                    pipe.send(now)
                    pipe.recv()
                    started = time.process_time()
                    watcher.run(True, threading.Event(), news._courier.turn)
                    news._courier.finish(30)
                    rounds.append(1000 * (time.process_time() - started))
                days.append((*usage(news), median(rounds)))
                print(f"day {day + 1}:", *(f"{value:.0f}" for value in days[-1]), flush=True)
        pipe.send(None)
        raised = news.alerts.outbox(limit=None)
        print(
            f"{news.overview().articles} of {DAYS * PER_DAY} articles; {pipe.recv()} of {len(raised)} alerts"
        )
        size = sum(array.nbytes for array in news._intake.writer()._engine.state.values())
        print(f"The working set uses {working_set(news):.0f} of its {size / 2**20:.0f} MB")
    return days


def draw(days: list[tuple[float, ...]]) -> None:
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(2, 3, figsize=(10, 5), layout="constrained")
    for axis, title, values in zip(axes.flat, PANELS, zip(*days, strict=True), strict=True):
        axis.plot(range(1, DAYS + 1), values)
        axis.set(title=title, xlabel="Day", ylim=(0, 1.2 * max(values)))
    figure.savefig(FIGURE, dpi=90)


if __name__ == "__main__":
    print(*PANELS, sep="; ")
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=publish, args=(theirs,), daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        draw(watch(ours, Path(folder, "news.db")))
