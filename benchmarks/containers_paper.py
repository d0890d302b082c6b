"""Repeats the experiments of Zimmermann et al. (SAC 2012): Figure 2, Table 3, and Figures 3 and 4.

uv run python benchmarks/containers_paper.py DATA [--plots FOLDER]

DATA holds topics/threads.jsonl.gz. The exit status is 1 if re-clustering on overflow misses a target.
"""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean

from containers_trial import LEAST_PURITY, MOST_LOSS, PAPER, Trial, read_stream, run
from matplotlib.figure import Figure

from newshive import Containers, NewshiveError

_MOST_TIME = 1 / 5
_LOCAL_DELTAS = (0.3, 0.5, 0.8)
_PURITY = "size-weighted purity"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--plots", type=Path, default=Path(__file__).parent.parent / "docs/plots")
    arguments = parser.parse_args()
    try:
        stream = read_stream(arguments.data)
    except NewshiveError as error:
        parser.error(str(error))
    plots = arguments.plots
    plots.mkdir(parents=True, exist_ok=True)

    daily, strict = run(stream, PAPER, "daily"), replace(PAPER, global_delta=0.4, local_delta=0.6)
    strategies = {
        "never": run(stream, PAPER, "never"),
        "every day": daily,
        "overflow, δ 0.4/0.6, σ 200/100": run(stream, strict),
        "overflow, δ 0.4/0.6, σ 300/200": run(stream, replace(strict, global_sigma=300, local_sigma=200)),
    }
    by_delta = {f"local δ {delta}": run(stream, replace(PAPER, local_delta=delta)) for delta in _LOCAL_DELTAS}
    others = {
        "overflow, δ 0.2/0.3, σ 200/100": by_delta[f"local δ {PAPER.local_delta}"],
        "overflow, m = 1.2, otherwise as above": run(stream, replace(PAPER, fuzzifier=1.2)),
        "overflow, our defaults with K = 5": run(stream, Containers(topics=5)),
        "overflow, our defaults": run(stream, Containers()),
    }
    print(f"{len(stream.threads):,} articles; {len(daily.purity)} days with news once the window is full")
    print(f"A single topic would have a purity of {mean(daily.one_group):.3f}")
    _table("Figure 2", strategies | others, daily)
    _table("Table 3", by_delta, daily)
    _plot(plots / "containers-figure-2.png", strategies, _PURITY, lambda trial: trial.purity)
    _plot(plots / "containers-figure-3.png", by_delta, "global container", lambda trial: trial.container)
    _plot(plots / "containers-figure-4.png", by_delta, _PURITY, lambda trial: trial.purity)

    print()
    missed = False
    for name, trial in (strategies | others).items():
        if name.startswith("overflow, δ"):
            met = (
                mean(trial.purity) >= max(LEAST_PURITY, mean(daily.purity) - MOST_LOSS)
                and trial.seconds <= _MOST_TIME * daily.seconds
            )
            print(f"{name}: {'meets' if met else 'MISSES'} the targets")
            missed |= not met
    return int(missed)


def _table(name: str, trials: dict[str, Trial], daily: Trial) -> None:
    header = [name, "Purity", "Lowest day", "Unweighted", "Global", "Local", "Time"]
    rows: list[Iterable[object]] = [header, ["---"] * len(header)]
    for label, trial in trials.items():
        purities = mean(trial.purity), min(trial.purity), mean(trial.unweighted)
        counts = trial.reorganisations["global"], trial.reorganisations["local"]
        rows.append([label, *map("{:.3f}".format, purities), *counts, f"{trial.seconds / daily.seconds:.2f}"])
    print("", *(f"| {' | '.join(map(str, row))} |" for row in rows), sep="\n")


def _plot(path: Path, trials: dict[str, Trial], what: str, curve: Callable[[Trial], Sequence[float]]) -> None:
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    axes = figure.subplots()
    # Dashes keep curves apart that lie on top of one another.
    for (label, trial), dashes in zip(trials.items(), ("-", "--", ":", "-."), strict=False):
        axes.plot(curve(trial), dashes, label=label, linewidth=1.4)
    axes.set(xlabel="days with news", ylabel=what)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=len(trials), frameon=False, fontsize="small")
    figure.savefig(path, dpi=90)


if __name__ == "__main__":
    sys.exit(main())
