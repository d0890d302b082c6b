"""Compares ways to spend a scarce request budget, on the replay that hive_wire.py sets up.

uv run python benchmarks/hive_foraging.py DATA [--month 2014-10] [--seeds 5] [--policy NAME]

The exit status is 1 if the hive fetches under twice breadth-first's articles of the listed events, or no more
than newest-first's.
"""

import argparse
import heapq
import sys
from collections import deque
from pathlib import Path
from random import Random
from statistics import fmean

from hive_wire import FRONT, Served, Wire

from newshive import Newshive
from newshive.collect.calls import rising_words
from newshive.moments import HOUR, MINUTE
from newshive.rows import Row
from newshive.swarm.bees import Bees
from newshive.swarm.steering import Steering

_ORGANISE_EVERY = 15 * MINUTE


def _phase(seed: int) -> int:
    """Press releases flood the front page on the hour, so a visit at that moment would be a handicap."""
    return Random(seed).randrange(HOUR)


class BreadthFirst:
    """It starts again from the front page each hour, or it would soon be days behind."""

    def __init__(self, seed: int) -> None:
        self._phase = _phase(seed)
        self._hour, self._queue, self._fetched = 0, deque[str](), set[str]()

    def choose(self, now: int) -> str | None:
        while self._queue and (now + self._phase) // HOUR == self._hour:
            if (url := self._queue.popleft()) not in self._fetched:
                return url
        self._hour, self._queue = (now + self._phase) // HOUR, deque()
        return FRONT

    def learn(self, url: str, page: Served, now: int) -> None:
        self._fetched.add(url)
        self._queue += (target for target, _ in page.links)


class NewestFirst:
    """It reads the front page each hour, and is told the true order of publication."""

    def __init__(self, seed: int) -> None:
        self._phase = _phase(seed)
        self._hour, self._heap, self._known = 0, list[tuple[int, str]](), set[str]()

    def choose(self, now: int) -> str | None:
        if self._heap and (now + self._phase) // HOUR == self._hour:
            return heapq.heappop(self._heap)[1]
        self._hour = (now + self._phase) // HOUR
        return FRONT

    def learn(self, url: str, page: Served, now: int) -> None:
        for target, _ in page.links:
            if "/articles/" in target and target not in self._known:
                self._known.add(target)
                heapq.heappush(self._heap, (-int(target.rpartition("/")[2]), target))


class PlainGreedy(Steering):
    """By the organiser's rising words alone. It takes any link, or it would never hear of one."""

    least_appeal = float("-inf")

    def worth(self, word: tuple[str, ...]) -> float:
        return self._rising.get(word, 0)


class Steered:
    """What is fetched goes through the default pipeline, whose rising words come back, as in `watch`."""

    def __init__(self, steering: Steering) -> None:
        self._steering, self._news, self._rows, self._organised = steering, Newshive(), list[Row](), 0

    def choose(self, now: int) -> str | None:
        if self._rows and now - self._organised >= _ORGANISE_EVERY:
            self._news._intake.add(self._rows)
            self._steering.recruit(rising_words(self._news._db, now))
            self._rows, self._organised = [], now
        return self._steering.choose(FRONT, now)

    def learn(self, url: str, page: Served, now: int) -> None:
        if page.article:
            self._rows.append(page.article._replace(seen=now))
        self._steering.note(FRONT, url, page.links, not page.article, now)


POLICIES = {
    "breadth-first": BreadthFirst,
    "newest-first": NewestFirst,
    "plain greedy": lambda seed: Steered(PlainGreedy(seed)),
    "greedy": lambda seed: Steered(Steering(seed)),
    "hive": lambda seed: Steered(Bees(seed)),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--month", default="2014-10")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--policy", action="append", choices=POLICIES)
    arguments = parser.parse_args()
    wire, means = Wire.read(arguments.data, arguments.month), {}
    print(f"The listed events have {wire.of_events} articles.\n")
    print("| Policy | Requests | Articles | Of the events | By seed | Events reached | Delay (min) |")
    print("|---" * 7 + "|")
    for name in arguments.policy or POLICIES:
        scores = [wire.replay(POLICIES[name](seed), seed) for seed in range(arguments.seeds)]
        requests, articles, means[name], events, delay = map(fmean, zip(*scores, strict=True))
        each = " ".join(str(score.of_events) for score in scores)
        cells = f"{requests:,.0f} | {articles:,.0f} | {means[name]:.1f} | {each} | {events:.1f} | {delay:.0f}"
        print(f"| {name} | {cells} |", flush=True)
    if arguments.policy:
        return 0
    return int(means["hive"] < 2 * means["breadth-first"] or means["hive"] <= means["newest-first"])


if __name__ == "__main__":
    sys.exit(main())
