"""Kill `run`, `watch` and `crawl` at random, and check what is left: python benchmarks/kills.py [N] [SEED]

The seed fixes each moment as a share of the command's unbroken time. What it is doing then varies by machine.
"""

import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from local_news import NEWSHIVE, Paper, invented_stream, outcome, write_lines

from newshive import Newshive, Rule
from newshive.collect.network import Network

IN_A_ROW = 3
"""Kills before a command may finish, so that some strike its recovery from the last."""


class Trial:
    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.chance, self.tally = folder, random.Random(seed), Counter[str]()
        self._seconds = 0.0

    def finish(self, db: Path, *words: object) -> float:
        started = time.monotonic()
        with _start(db, words) as process:
            assert process.wait() == 0, f"{words} failed"
        return time.monotonic() - started

    def time(self, db: Path, *words: object) -> None:
        self._seconds = self.finish(db, *words)

    def kill(self, db: Path, *words: object) -> bool:
        """Returns whether the command was still running."""
        before = _stored(db)
        with _start(db, words) as process:
            moment = self._seconds * self.chance.random()
            # Most of a short command goes on starting up, so most kills wait until it is storing.
            if self.chance.random() < 0.7:
                moment /= 20
                while process.poll() is None and _count(db) <= len(before):
                    time.sleep(0.02)
            try:
                assert process.wait(moment) == 0, f"{words} failed"
                return False
            except subprocess.TimeoutExpired:
                process.kill()
        after = _stored(db)
        assert after[: len(before)] == before, "a stored article was lost"
        self.tally["kills"] += 1
        self.tally["after storing articles"] += len(after) > len(before)
        return True

    def kill_some(self, kills: int, name: str, *words: object) -> Path:
        db = self.folder / f"{name}-{self.tally['databases']}.db"
        self.tally["databases"] += 1
        left = []
        while len(left) < IN_A_ROW and self.tally["kills"] < kills and self.kill(db, *words):
            left.append(_count(db))
        self.finish(db, *words)
        self.tally["leaving part of them"] += sum(0 < count < _count(db) for count in left)
        return db


def _start(db: Path, words: tuple[object, ...]) -> subprocess.Popen[bytes]:
    command = [*NEWSHIVE, *map(str, words), "--db", db]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=db.parent)


def _reading(db: Path) -> closing[sqlite3.Connection]:
    """Read-only, so that it is the next command that puts the file in order."""
    return closing(sqlite3.connect(f"{db.as_uri()}?mode=ro", uri=True))


def _is_made(db: Path) -> bool:
    return db.with_name(f"{db.name}.lock").exists()


def _count(db: Path) -> int:
    if not _is_made(db):
        return 0
    with _reading(db) as sql:
        return sql.execute("SELECT max(position) FROM articles").fetchone()[0] or 0


def _stored(db: Path) -> list[tuple[bytes]]:
    if not _is_made(db):
        return []
    with _reading(db) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return sql.execute("SELECT digest FROM articles ORDER BY position").fetchall()


def kill_run(trial: Trial, kills: int, articles: int = 40_000) -> None:
    file = write_lines(trial.folder / "news.jsonl", invented_stream(articles, per_day=2000))
    with Newshive() as unbroken:  # It also compiles, which must not count towards the time.
        unbroken.add_files(file)
        expected = outcome(unbroken)
    trial.time(trial.folder / "timed.db", "run", file)
    while trial.tally["kills"] < kills:
        with Newshive(trial.kill_some(kills, "run", "run", file)) as news:
            assert outcome(news) == expected, "the result differs from an unbroken run's"


def kill_watch(trial: Trial, kills: int) -> None:
    paper, db, words = Paper(), trial.folder / "watch.db", ("watch", "--once", "--delay", 0)
    titles = (row["title"] for row in invented_stream(1000 + 200 * kills))

    def publish() -> None:
        paper.articles += [(next(titles), int(time.time())) for _ in range(25)]
        paper.listed = range(len(paper.articles))

    with Network(0) as network, network.entered(paper.site()) as site:
        with Newshive(db) as news:
            news.add_sources(f"{site.url}/feed", delay=0)
            news.watch(once=True, delay=0)
            news.alerts.connect("hook", f"json://127.0.0.1:{site.port}/hook")
            news.alerts.add(Rule(on="article"))
        for _ in range(2):  # The first may compile.
            publish()
            trial.time(db, *words)
        while trial.tally["kills"] < kills:
            publish()
            trial.kill(db, *words)
        trial.finish(db, *words)
        trial.finish(db, "alerts", "send")
    with Newshive(db) as news:
        stored = news.articles()
    assert sorted(one.url for one in stored) == sorted(f"{site.url}/{n}" for n in paper.listed)
    assert set(paper.alerted) == {one.key for one in stored if not one.reprint_of}, "an alert was lost"
    trial.tally.update(articles=len(stored), alerts=len(set(paper.alerted)))
    trial.tally["repeated alerts"] = len(paper.alerted) - len(set(paper.alerted))


def kill_crawl(trial: Trial, kills: int, pages: int = 200) -> None:
    paper = Paper()
    paper.articles, paper.listed = [(row["title"], 0) for row in invented_stream(pages)], range(pages)
    with Network(0) as network, network.entered(paper.site()) as site:
        words = ("crawl", site.url, "--delay", 0, "--turns", 6 * pages)
        trial.time(trial.folder / "timed-crawl.db", *words)
        while trial.tally["kills"] < kills:
            with Newshive(trial.kill_some(kills, "crawl", *words)) as news:
                assert sorted(one.url for one in news.articles()) == sorted(
                    f"{site.url}/{n}" for n in paper.listed
                ), "a page was lost or doubled"


def main(kills: int = 100, seed: int = 0) -> None:
    for number, strike in enumerate((kill_run, kill_watch, kill_crawl)):
        with tempfile.TemporaryDirectory() as folder:
            trial = Trial(Path(folder), seed)
            strike(trial, len(range(number, kills, 3)))
            print(f"{strike.__name__.removeprefix('kill_')}: nothing lost; {dict(trial.tally)}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
