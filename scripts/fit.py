"""Fit the adaptive organiser's join and merge decisions to labelled streams.

    uv run scripts/fit.py STREAM... [--label gold] [--daily STREAM]... [--write] [--leave-one-out]

The organiser runs over each stream, the labels say which of its decisions were right, and the models are
fitted to that. A few rounds of this teach them about the stories that their own choices build.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.linear_model import LogisticRegression

from newshive.changes import STORY_MERGED
from newshive.compiled import Floats, Records
from newshive.features import Extractor
from newshive.moments import DAY
from newshive.organise.adaptive import AdaptiveOrganiser
from newshive.organise.adaptive.decide import SIGNALS, WEIGHTS_FILE
from newshive.organise.adaptive.organiser import Weights
from newshive.organise.protocol import Batch
from newshive.organise.screen import Screen
from newshive.read import read_paths
from newshive.rows import Layout, Row

ROUNDS = 3
VARIANT_WEIGHT = 0.4
PENALTY = 500
USE = [1, 2, 4, 5, 7, 13, 16, 17]
Example = tuple[Floats, float, float]
"""A decision's signals, the share of article pairs for which yes was right, and how much it matters."""


@dataclass
class Stream:
    batch: Batch
    labels: list[str]
    periods: list[int]
    """Labels say nothing about two articles from different periods."""
    weight: float


def load(path: Path, label: str, daily: bool, extractor: Extractor) -> list[Stream]:
    """The stream as it is, and then its variants."""
    rows = list(read_paths([path], Layout(), print, lambda _: None))
    labelled = [(row, str(json.loads(row.extra or "{}")[label])) for row in rows]
    streams: list[Stream] = []
    for variant in variants(labelled, daily):
        rows = [row for row, _ in variant]
        features = extractor.extract(rows)
        batch = Screen().admit(1, features, [row.published for row in rows])
        periods = [(row.published or 0) // DAY if daily else 0 for row in rows]
        streams.append(
            Stream(batch, [name for _, name in variant], periods, VARIANT_WEIGHT if streams else 1)
        )
    return streams


def variants(labelled: list[tuple[Row, str]], daily: bool) -> Iterator[list[tuple[Row, str]]]:
    """Labelled sets hold mostly big stories in one format. Real streams also have one-offs and bare titles."""
    forms = [labelled]
    if all(row.text for row, _ in labelled) and mean(bool(row.title) for row, _ in labelled) > 0.9:
        forms.append([(row._replace(text=""), name) for row, name in labelled if row.title])
    if all(row.text for row, _ in labelled):
        forms.append([(row._replace(text=row.text[:250]), name) for row, name in labelled])
    chance = random.Random(0)
    for form in forms:
        yield form
        sizes = Counter(name for _, name in form)
        kept = {name: chance.choice([1, 1, 1, 2, 3, 6, 20]) / size for name, size in sizes.items()}
        yield [(row, name) for row, name in form if chance.random() < kept[name]]
    if not daily and labelled[0][0].published is not None:
        yield [(row._replace(published=None), name) for row, name in labelled]


def play(stream: Stream, weights: Weights) -> tuple[float, dict[str, list[Example]]]:
    """B-cubed F1 within periods, and the examples for each decision."""
    witnessed: list[Records] = []
    placed = AdaptiveOrganiser(weights, witnessed.append).place(stream.batch)
    asked, merges = defaultdict(list), defaultdict(list)
    for position, own, other, signals in np.concatenate(witnessed).tolist():
        asked[position].append((own, other, signals))
    for position, kind, gone, kept in placed.changes.tolist():
        if kind == STORY_MERGED:
            merges[position].append((gone, kept))

    members: dict[int, Counter[tuple[int, str]]] = defaultdict(Counter)
    examples: dict[str, list[Example]] = {"join": [], "merge": []}
    arrivals = zip(placed.articles["story"].tolist(), stream.periods, stream.labels, strict=True)
    for position, (story, period, label) in enumerate(arrivals, 1):
        article = Counter({(period, label): 1})
        for own, other, signals in asked[position]:
            one = members[own] if own else article
            if (share := agreement(one, members[other])) is not None:
                weight = min(one.total(), members[other].total()) ** 0.5
                examples["merge" if own else "join"].append((signals, share, weight))
        for gone, kept in merges[position]:
            members[kept].update(members.pop(gone, ()))
        members[story or -position].update(article)
    cells = {((p, story), (p, label)): n for story, held in members.items() for (p, label), n in held.items()}
    return bcubed(cells), examples


def agreement(one: Counter[tuple[int, str]], other: Counter[tuple[int, str]]) -> float | None:
    pairs = sum(n * m for (period, _), n in one.items() for (same, _), m in other.items() if period == same)
    return sum(n * other[key] for key, n in one.items()) / pairs if pairs else None


def bcubed(cells: dict[tuple[Hashable, Hashable], int]) -> float:
    found: Counter[Hashable] = Counter()
    true: Counter[Hashable] = Counter()
    for (group, label), count in cells.items():
        found[group] += count
        true[label] += count
    precision = sum(count**2 / found[group] for (group, _), count in cells.items()) / found.total()
    recall = sum(count**2 / true[label] for (_, label), count in cells.items()) / true.total()
    return 2 * precision * recall / (precision + recall)


def fit(sets: Sequence[list[Stream]]) -> Weights:
    # The first round decides by a threshold on the two cosines.
    first = [20.0] + [0.0] * (SIGNALS - 1)
    weights: Weights = {"join": {"weights": first, "bias": -6}, "merge": {"weights": first, "bias": -9}}
    seen = defaultdict(list)
    for _ in range(ROUNDS):
        for streams in sets:
            total = sum(stream.weight for stream in streams)
            for stream in streams:
                # Every set counts alike, however large it is.
                scale = stream.weight / total / len(stream.labels)
                for decision, new in play(stream, weights)[1].items():
                    seen[decision] += [(signals, share, weight * scale) for signals, share, weight in new]
        weights = {decision: train(examples) for decision, examples in seen.items()}
    return weights


def train(examples: list[Example]) -> dict[str, list[float] | float]:
    signals, shares, weights = map(np.array, zip(*examples, strict=True))
    signals = signals * np.isin(np.arange(signals.shape[1]), USE)
    weights /= weights.sum()
    centre = weights @ signals
    scale = np.sqrt(weights @ (signals - centre) ** 2) + 1e-3
    # Each decision counts as a yes and as a no, in the shares in which each was right.
    fitted = LogisticRegression(C=PENALTY).fit(
        np.tile((signals - centre) / scale, (2, 1)),
        np.repeat([True, False], len(signals)),
        np.concatenate([weights * shares, weights * (1 - shares)]),
    )
    slopes = fitted.coef_[0] / scale
    return {"weights": slopes.round(3).tolist(), "bias": round(float(fitted.intercept_[0] - centre @ slopes), 3)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("streams", nargs="+", type=Path)
    parser.add_argument("--label", default="gold", help="the column that names each article's true story")
    parser.add_argument(
        "--daily", action="append", type=Path, default=[], help="a stream whose labels restart each day"
    )
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    parser.add_argument(
        "--leave-one-out", action="store_true", help="score each stream with weights fitted to the rest"
    )
    options = parser.parse_args()
    extractor = Extractor()
    sets = {path: load(path, options.label, path in options.daily, extractor) for path in options.streams}

    weights, scores = fit(list(sets.values())), []
    if options.write:
        WEIGHTS_FILE.write_text(json.dumps(weights) + "\n")
    for path, streams in sets.items():
        if options.leave_one_out:
            weights = fit([others for other, others in sets.items() if other != path])
        scores.append(play(streams[0], weights)[0])
        print(f"{path.name:26} B-cubed F1 {scores[-1]:.3f}")
    print(f"mean {mean(scores):.3f}")


if __name__ == "__main__":
    main()
