"""Repeats the experiments of Sabo and Návrat on the local newsroom: Table 2, and Figures 3 and 4.

uv run python benchmarks/hive_paper.py DATA [--seeds 5] [--plots FOLDER]

DATA holds topics/threads.jsonl.gz and stories/syndicated.jsonl.gz. The exit status is 1 if a crawl with the
defaults misses the target for precision or for the number of communities.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from hive_trial import (
    LEAST_PRECISION,
    MOST_COMMUNITIES,
    SETS,
    Trial,
    correct,
    crawl,
    precision_and_recall,
    read_set,
    running_deviation,
)
from matplotlib.figure import Figure

from newshive import Hive
from newshive.evaluation.measures import bcubed

_TASKS = ("foraging", "dancing", "observing")
_THRESHOLDS = [step / 50 for step in range(51)]
_LONG_RUN = 3000
_SETTINGS = {"louvain": Hive(), "leiden": Hive(communities="leiden"), "resolution 4": Hive(resolution=4)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--plots", type=Path, default=Path(__file__).parent.parent / "docs/plots")
    arguments = parser.parse_args()
    arguments.plots.mkdir(parents=True, exist_ok=True)
    streams = {name: read_set(arguments.data, name) for name in SETS}
    trials = {
        (name, label): [
            crawl(rows, replace(settings, seed=seed))
            for seed in range(arguments.seeds if settings == Hive() else 1)
        ]
        for name, rows in streams.items()
        for label, settings in _SETTINGS.items()
    }
    _table(
        "Set, Settings, Fetched, True, Communities, Precision, Lowest, As one, B-cubed P, R, F1",
        ([*key, *_summary(own)] for key, own in trials.items()),
    )
    firsts = {name: trials[name, "louvain"][0] for name in SETS}
    _table("Story words, Articles, Correct, Precision", _by_story(firsts[SETS[1]]))
    _table("Set, Membership, Threshold, Precision, Recall", _figure_3(firsts, arguments.plots))
    long_runs = {name: crawl(rows, Hive(), _LONG_RUN) for name, rows in streams.items()}
    _table("Set, Task, Share, Running deviation", _figure_4(long_runs, arguments.plots))
    return int(not all(_meets(trial) for name in SETS for trial in trials[name, "louvain"]))


def _meets(trial: Trial) -> bool:
    few = len(set(trial.found)) <= MOST_COMMUNITIES * len(set(trial.true))
    return few and fmean(correct(trial.true, trial.found)) >= LEAST_PRECISION


def _table(header: str, rows: Iterable[Sequence[object]]) -> None:
    names = header.split(", ")
    cells = ([f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows)
    print(
        "", *(f"| {' | '.join(row)} |" for row in (names, ["---"] * len(names), *cells)), sep="\n", flush=True
    )


def _summary(trials: Sequence[Trial]) -> list[object]:
    counts = zip(*((len(one.true), len(set(one.true)), len(set(one.found))) for one in trials), strict=True)
    precisions = [fmean(correct(one.true, one.found)) for one in trials]
    scores = [bcubed(one.true, one.found) for one in trials]
    return [
        *(" to ".join(f"{end:,}" for end in sorted({min(count), max(count)})) for count in counts),
        fmean(precisions),
        min(precisions),
        fmean(max(Counter(one.true).values()) / len(one.true) for one in trials),
        *(fmean(getattr(score, name) for score in scores) for name in ("precision", "recall", "f1")),
    ]


def _by_story(trial: Trial) -> Iterable[Sequence[object]]:
    right = Counter(
        story for story, one in zip(trial.found, correct(trial.true, trial.found), strict=True) if one
    )
    for story in sorted(trial.stories, key=lambda story: -story.articles):
        yield ", ".join(story.words[:3]), story.articles, right[story.id], right[story.id] / story.articles
    yield "Total", len(trial.true), right.total(), right.total() / len(trial.true)


def _figure_3(trials: dict[str, Trial], plots: Path) -> Iterable[Sequence[object]]:
    """Also gives the highest threshold that keeps half of the correct articles."""
    figure = Figure(figsize=(9, 4.6), layout="constrained")
    for row, (name, trial) in zip(
        figure.subplots(2, 3, sharex=True, sharey=True), trials.items(), strict=True
    ):
        right = correct(trial.true, trial.found)
        for axes, (membership, values) in zip(row, trial.memberships.items(), strict=True):
            points = [(at, *precision_and_recall(right, values, at)) for at in _THRESHOLDS]
            axes.plot(_THRESHOLDS, [point[1:] for point in points], label=["precision", "recall"])
            axes.set(title=f"{name}: {membership}", xlabel="threshold")
            axes.label_outer()
            yield name, membership, *[point for point in points if point[2] >= 0.5][-1]
    figure.axes[0].legend(frameon=False)
    figure.savefig(plots / "hive-figure-3.png", dpi=90)


def _figure_4(trials: dict[str, Trial], plots: Path) -> Iterable[Sequence[object]]:
    figure = Figure(figsize=(9, 4.6), layout="constrained")
    for axes, (name, trial) in zip(figure.subplots(2, sharex=True), trials.items(), strict=True):
        for task in _TASKS:
            counts = [getattr(turn, task) for turn in trial.turns]
            axes.plot(counts, label=task, linewidth=0.4)
            yield name, task, fmean(counts) / Hive().agents, running_deviation(counts)
        axes.set(title=name, xlabel="turn", ylabel="agents")
        axes.label_outer()
    legend = figure.legend(figure.axes[0].lines, _TASKS, loc="outside upper center", ncols=3, frameon=False)
    for line in legend.get_lines():
        line.set_linewidth(2)
    figure.savefig(plots / "hive-figure-4.png", dpi=90)


if __name__ == "__main__":
    sys.exit(main())
