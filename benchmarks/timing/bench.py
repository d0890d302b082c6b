"""What all sections share: the folders, and the means to time a process and to print a table."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

NEWSHIVE = (sys.executable, "-m", "newshive")


@dataclass(frozen=True)
class Bench:
    data: Path
    scratch: Path
    tfidf_loop: Path | None
    rounds: int

    def stream(self, name: str) -> Path:
        return self.data / "speed" / f"{name}.jsonl.gz"

    def new_db(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch), "news.db")

    def run(self, *words: object) -> "Cost":
        """The whole `newshive run` process, into a new database."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            return measure(*NEWSHIVE, "run", *words, "--db", Path(folder, "news.db"))


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    output: str = ""

    def cells(self) -> tuple[str, str, str]:
        return f"{self.seconds:.2f} s", f"{self.cpu:.2f} s", f"{self.megabytes:.0f} MB"


COST = ("Time", "CPU", "Peak memory")


def measure(*command: object, **environment: object) -> Cost:
    """Linux counts this process's own peak into its child's, so large things are done `apart`."""
    with tempfile.TemporaryFile("w+") as said, tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        variables = os.environ | {name: str(value) for name, value in environment.items()}
        child = subprocess.Popen([*map(str, command)], stdout=output, stderr=said, env=variables)
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        said.seek(0)
        output.seek(0)
        if child.returncode:
            raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{said.read()[-1000:]}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes(usage), output.read(2**22))


def megabytes(usage: Any) -> float:
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def typical(costs: list[Cost]) -> Cost:
    seconds, cpu, peaks, _ = zip(*costs, strict=True)
    return Cost(median(seconds), median(cpu), max(peaks))


def timed(call: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """Calls it in a new process."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> None:
    """In Markdown, each row as soon as it is measured."""
    names = list(header)
    print("\n|", " | ".join(map(str, names)), "|\n" + "|---" * len(names) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
