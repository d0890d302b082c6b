"""newshive beside the other ways to group a stream, for speed, memory and accuracy."""

import json
import re
import subprocess
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from newshive.evaluation.measures import bcubed
from timing.bench import COST, NEWSHIVE, Bench, Cost, measure, table, typical
from timing.inputs import rows_of, write_lines

_SCRIPTS = Path(__file__).parent.parent / "peers"
_PREFIXES = {"headlines": (20_000, 10_000), "wire": (1500, 300)}
"""How many articles TextClust and MiniLM are timed on."""
_SCORED_PREFIX = 500


class Peer(NamedTuple):
    name: str
    run: Callable[..., Cost]
    """Takes a file and settings. Its output has each article's group, for each setting in turn."""
    setting: float
    """The best of `tried` over all the labelled sets, as the section `tune` finds it."""
    tried: tuple[float, ...]


class _Entrant(NamedTuple):
    name: str
    articles: int
    run: Callable[[], Cost]
    start_up: float = 0


@cache
def _python_for(script: str) -> str:
    """Installs a script's own dependencies apart from the project's, so that no timing includes uv."""
    subprocess.run(["uv", "sync", "--quiet", "--script", _SCRIPTS / script], check=True)
    return measure("uv", "python", "find", "--script", _SCRIPTS / script).output.strip()


def _ours(script: str) -> Callable[..., Cost]:
    return lambda *words: measure(_python_for(script), _SCRIPTS / script, *words)


def _peers(bench: Bench) -> list[Peer]:
    def tfidf_loop(file: Path, *thresholds: float) -> Cost:
        if not thresholds:  # It is timed as it is given.
            return measure(_python_for("textclust.py"), given, file)
        outputs = ""
        for threshold in thresholds:
            # Its threshold is a constant.
            tuned, changes = re.subn(
                r"(?m)^(THRESHOLD\b.*?= )[\d.]+", rf"\g<1>{threshold}", given.read_text()
            )
            if changes != 1:
                raise RuntimeError(f"{given} sets no THRESHOLD.")
            cost = measure(_python_for("textclust.py"), "-c", tuned, file, PYTHONPATH=given.parent)
            outputs += cost.output
        return cost._replace(output=outputs)

    peers = [
        Peer("TextClust", _ours("textclust.py"), 0.55, (0, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.8)),
        Peer("MiniLM loop", _ours("minilm.py"), 0.6, (0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8)),
    ]
    if given := bench.tfidf_loop:
        peers.insert(0, Peer("TF-IDF loop", tfidf_loop, 0.25, (0.06, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4)))
    return peers


def speed(bench: Bench) -> None:
    """The whole `run` process beside the peers. The slow ones' rate is on a prefix, less start-up."""
    table(("Input", "Program", "Articles", *COST, "Articles a second", "newshive's lead"), _speeds(bench))


def _speeds(bench: Bench) -> Iterator[tuple[object, ...]]:
    *fast, textclust, minilm = _peers(bench)
    for name, prefixes in _PREFIXES.items():
        file, count = bench.stream(name), sum(1 for _ in rows_of(bench.stream(name)))
        entrants = [_Entrant("newshive", count, partial(bench.run, file))]
        entrants += [_Entrant(peer.name, count, partial(peer.run, file)) for peer in fast]
        for peer, prefix in zip((textclust, minilm), prefixes, strict=True):
            one, some = (
                write_lines(bench.scratch / f"{most}.gz", rows_of(file, most)) for most in (1, prefix)
            )
            start_up = min(peer.run(one, peer.setting).seconds for _ in range(2))
            entrants.append(_Entrant(peer.name, prefix, partial(peer.run, some, peer.setting), start_up))
        # Runs alternate, since a shared machine's speed wanders.
        rounds = [[entrant.run() for entrant in entrants] for _ in range(bench.rounds)]
        costs = [typical(list(own)) for own in zip(*rounds, strict=True)]
        rates = [
            one.articles / (cost.seconds - one.start_up) for one, cost in zip(entrants, costs, strict=True)
        ]
        for one, cost, rate in zip(entrants, costs, rates, strict=True):
            yield name, one.name, f"{one.articles:,}", *cost.cells(), f"{rate:,.0f}", f"{rates[0] / rate:.1f}"


def accuracy(bench: Bench) -> None:
    """B-cubed F1 on the first 500 articles of each labelled set, with one setting for all sets."""
    peers, rows = _peers(bench), []
    for name, file, score in _labelled(bench):
        db = bench.new_db()
        measure(*NEWSHIVE, "run", file, "--db", db)
        exported = map(
            json.loads, measure(*NEWSHIVE, "export", "articles", "--db", db).output.split("\n")[:-1]
        )
        story_of = {article["id"]: article["story"] or article["key"] for article in exported}
        found = [[story_of[row["id"]] for row in rows_of(file)]]
        found += [peer.run(file, peer.setting).output.split() for peer in peers]
        rows.append((name, *map(score, found)))
    rows.append(("mean", *(fmean(column) for column in list(zip(*rows, strict=True))[1:])))
    table(
        ("Set", "newshive", *(peer.name for peer in peers)),
        ((name, *(f"{f1:.3f}" for f1 in scores)) for name, *scores in rows),
    )


def tune(bench: Bench) -> None:
    """Each peer's mean score at each setting, and with the best setting for each set."""
    sets = list(_labelled(bench))
    for peer in _peers(bench):
        by_set = []
        for _, file, score in sets:
            labels = peer.run(file, *peer.tried).output.split()
            count = len(labels) // len(peer.tried)
            by_set.append([score(labels[start : start + count]) for start in range(0, len(labels), count)])
        means = [*map(fmean, zip(*by_set, strict=True)), fmean(map(max, by_set))]
        table(
            (peer.name, *peer.tried, "Best for each set"),
            [("B-cubed F1", *(f"{mean:.3f}" for mean in means))],
        )


def _labelled(bench: Bench) -> Iterator[tuple[str, Path, Callable[[list[str]], float]]]:
    """Each set's name, its prefix without the labels, and the means to score groups for that."""
    for path in sorted((bench.data / "stories").glob("*.jsonl.gz")):
        # The peers need dates, and one date for all says no more than none.
        rows = [{"published": "2020-01-01T00:00:00Z"} | row for row in rows_of(path, _SCORED_PREFIX)]
        true = [row.pop("gold") for row in rows]
        file = write_lines(bench.scratch / path.name, rows)
        yield path.name.partition(".")[0], file, lambda found, true=true: bcubed(true, found).f1
