"""Fit the adaptive organiser's join and merge decisions to labelled streams.

    uv run scripts/fit.py STREAM... [--label gold] [--daily STREAM]... [--write] [--leave-one-out]

The organiser runs over each stream, the labels say which of its decisions were right, and the models are
fitted to that. A few rounds of this teach them about the stories that their own choices build.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.linear_model import LogisticRegression

from newshive.changes import STORY_MERGED
from newshive.compiled import Floats, Records
from newshive.evaluation.measures import bcubed
from newshive.features import Extractor
from newshive.moments import DAY
from newshive.organise.adaptive import AdaptiveOrganiser
from newshive.organise.adaptive.decide import SIGNALS, WEIGHTS_FILE, Weights
from newshive.organise.protocol import Batch
from newshive.organise.screen import Screen
from newshive.read import label_of, read_paths
from newshive.rows import Layout, Row

ROUNDS = 3
VARIANT_WEIGHT = 0.4
FREEDOM = 300
"""The inverse strength of the regularisation, for example weights that sum to 1."""
LEANINGS = {"join": 0.2, "merge": -0.7}
"""Added to the log odds. A wrong merge is never undone, while a missed one gets more chances."""

Labelled = list[tuple[Row, str]]
Members = Counter[tuple[int, str]]
"""How many of a story's articles have each period and label."""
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
    """The stream as it is, and then its variants. Rows with no label are left out."""
    layout = Layout(label=label)
    rows = read_paths([path], layout, print, lambda _: None)
    named = ((row, label_of(json.loads(row.extra or "{}"), layout)) for row in rows)
    if not (labelled := [(row, name) for row, name in named if name is not None]):
        raise SystemExit(f"No row of {path} has a label in a column {label!r}. Name the column with --label.")
    streams: list[Stream] = []
    for variant in filter(None, variants(labelled, daily)):
        articles = [row for row, _ in variant]
        batch = Screen().admit(1, extractor.extract(articles), [row.published for row in articles])
        periods = [(row.published or 0) // DAY if daily else 0 for row in articles]
        streams.append(
            Stream(batch, [name for _, name in variant], periods, VARIANT_WEIGHT if streams else 1)
        )
    return streams


def variants(labelled: Labelled, daily: bool) -> Iterator[Labelled]:
    """Labelled sets hold mostly big stories in one format. Real streams add one-offs and bare titles."""
    forms = [labelled]
    if all(row.text for row, _ in labelled):
        if mean(bool(row.title) for row, _ in labelled) > 0.9:
            forms.append([(row._replace(text=""), name) for row, name in labelled if row.title])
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
    asked = defaultdict(list)
    for position, own, other, signals in np.concatenate(witnessed).tolist():
        asked[position].append((own, other, signals))
    merges = {at: (gone, kept) for at, kind, gone, kept in placed.changes.tolist() if kind == STORY_MERGED}

    members: dict[int, Members] = defaultdict(Counter)
    examples: dict[str, list[Example]] = {"join": [], "merge": []}
    arrivals = zip(placed.articles["story"].tolist(), stream.periods, stream.labels, strict=True)
    for position, (story, period, label) in enumerate(arrivals, 1):
        article = Counter({(period, label): 1})
        for own, other, signals in asked[position]:
            one = members[own] if own else article
            if (share := agreement(one, members[other])) is not None:
                weight = min(one.total(), members[other].total()) ** 0.5
                examples["merge" if own else "join"].append((signals, share, weight))
        if position in merges:
            gone, kept = merges[position]
            members[kept].update(members.pop(gone))
        members[story or -position].update(article)
    pairs = [(key, (key[0], story)) for story, held in members.items() for key in held.elements()]
    return bcubed(*zip(*pairs, strict=True)).f1, examples


def agreement(one: Members, other: Members) -> float | None:
    pairs = sum(n * m for (period, _), n in one.items() for (same, _), m in other.items() if period == same)
    return sum(n * other[key] for key, n in one.items()) / pairs if pairs else None


def fit(sets: Sequence[list[Stream]]) -> Weights:
    # The first round decides by a threshold on the two cosines.
    cosines = [12.0, 8.0] + [0.0] * (SIGNALS - 2)
    weights: Weights = {"join": {"weights": cosines, "bias": -9}, "merge": {"weights": cosines, "bias": -12}}
    seen = defaultdict(list)
    for _ in range(ROUNDS):
        for streams in sets:
            total = sum(stream.weight for stream in streams)
            for stream in streams:
                # Every set counts alike, however large it is.
                scale = stream.weight / total / len(stream.labels)
                for decision, new in play(stream, weights)[1].items():
                    seen[decision] += [(signals, share, weight * scale) for signals, share, weight in new]
        weights |= {decision: train(found, LEANINGS[decision]) for decision, found in seen.items() if found}
    return weights


def train(examples: list[Example], leaning: float) -> dict[str, list[float] | float]:
    signals, shares, weights = map(np.array, zip(*examples, strict=True))
    weights /= weights.sum()
    centre = weights @ signals
    scale = np.sqrt(weights @ (signals - centre) ** 2) + 1e-3
    # Each decision counts as a yes and as a no, in the shares in which each was right.
    fitted = LogisticRegression(C=FREEDOM).fit(
        np.tile((signals - centre) / scale, (2, 1)),
        np.repeat([True, False], len(signals)),
        np.concatenate([weights * shares, weights * (1 - shares)]),
    )
    slopes = fitted.coef_[0] / scale
    bias = fitted.intercept_[0] - centre @ slopes + leaning
    return {"weights": slopes.round(3).tolist(), "bias": round(float(bias), 3)}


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
    paths = dict.fromkeys(options.streams + options.daily)
    sets = {path: load(path, options.label, path in options.daily, extractor) for path in paths}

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
