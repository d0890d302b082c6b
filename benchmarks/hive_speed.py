"""Agent turns a second on cached pages, in processor time, at several sizes of the graph.

uv run python benchmarks/hive_speed.py DATA

DATA holds speed/headlines.jsonl.gz and speed/wire.jsonl.gz. Each article links to five earlier ones that
share its words, as in the local newsroom.
"""

import argparse
import gc
import time
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median

from newshive import Hive, Layout
from newshive.demo._related import RelatedIndex
from newshive.read import read_paths
from newshive.rows import Row
from newshive.swarm.agents import Swarm
from newshive.swarm.roaming import Roaming
from newshive.swarm.space import Space

_SIZES = {"headlines": (1000, 10_000, 100_000), "wire": (1000, 20_000)}
_TURNS, _SEEDS = 3000, 5


def graph_of(rows: Sequence[Row], settings: Hive) -> Space:
    space, related = Space(settings.alpha), RelatedIndex(row.title for row in rows)
    for number, row in enumerate(rows):
        page = space.add(None, "")
        space.write(page, row.title, row.text)
        space.link(page, [space.pages[earlier] for earlier in related.earlier(number)])
    return space


def turns_a_second(space: Space, settings: Hive, seed: int) -> float:
    for page in space.pages:
        page.words.clear()
        page.ties.clear()
    chance = Random(seed)
    swarm, roaming = Swarm(settings, chance), Roaming(space, chance)
    started = time.process_time()
    for _ in range(_TURNS):
        swarm.turn(roaming)
    return _TURNS * settings.agents / (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    data, settings = parser.parse_args().data, Hive()
    gc.set_threshold(200_000, 50, 50)  # as the command line does
    print("| Pages | Articles | Agent turns a second | Slowest seed |\n|---|---|---|---|")
    for name, sizes in _SIZES.items():
        stream = read_paths([data / "speed" / f"{name}.jsonl.gz"], Layout(), print, lambda _: None)
        rows = list(islice(stream, max(sizes)))
        for size in sizes:
            space = graph_of(rows[:size], settings)
            rates = [turns_a_second(space, settings, seed) for seed in range(_SEEDS)]
            print(f"| {name} | {size:,} | {median(rates):,.0f} | {min(rates):,.0f} |", flush=True)


if __name__ == "__main__":
    main()
