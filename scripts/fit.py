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
from newshive.compiled import Floats, Records, records
from newshive.features import Extractor
from newshive.moments import DAY
from newshive.organise.adaptive import AdaptiveOrganiser
from newshive.organise.adaptive.decide import JOIN, MERGE, WEIGHTS_FILE, Model
from newshive.organise.protocol import Batch
from newshive.organise.screen import Screen
from newshive.read import read_paths
from newshive.rows import Layout, Row

ROUNDS = 3
VARIANT_WEIGHT = 0.4
PENALTY = 500
USE = [1, 2, 4, 5, 7, 13, 17, 23]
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


def play(stream: Stream, models: Records) -> tuple[float, list[list[Example]]]:
    """B-cubed F1 within periods, and the examples for each model."""
    organiser = AdaptiveOrganiser(remembered=len(stream.labels) + 1)
    organiser.desk.models[:] = models
    placed = organiser.place(stream.batch)
    merges = {at: (gone, kept) for at, kind, gone, kept in placed.changes.tolist() if kind == STORY_MERGED}
    evidence = organiser.desk.evidence
    asked = defaultdict(list)
    for position, rank in zip(*np.nonzero(evidence["other_id"]), strict=True):
        asked[position].append(evidence[position, rank])

    members: dict[int, Counter[tuple[int, str]]] = defaultdict(Counter)
    examples: list[list[Example]] = [[], []]
    arrivals = zip(placed.articles["story"].tolist(), stream.periods, stream.labels, strict=True)
    for position, (story, period, label) in enumerate(arrivals, 1):
        article = Counter({(period, label): 1})
        for seen in asked[position]:
            one, other = members[seen["id"]] if seen["id"] else article, members[seen["other_id"]]
            if (share := agreement(one, other)) is not None:
                examples[MERGE if seen["id"] else JOIN].append((seen["signals"], share, one.total() ** 0.5))
        if position in merges:
            gone, kept = merges[position]
            members[kept].update(members.pop(gone))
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


def fit(sets: Sequence[list[Stream]]) -> Records:
    models = records(Model, 2)
    # The first round decides by a threshold on the first signal, the blend of the two cosines.
    models["weights"][:, 0], models["bias"] = 20, (-6, -9)
    seen: list[list[Example]] = [[], []]
    for _ in range(ROUNDS):
        for streams in sets:
            total = sum(stream.weight for stream in streams)
            for stream in streams:
                # Every set counts alike, however large it is.
                scale = stream.weight / total / len(stream.labels)
                for kept, new in zip(seen, play(stream, models)[1], strict=True):
                    kept += [(signals, share, weight * scale) for signals, share, weight in new]
        for decision in (JOIN, MERGE):
            train(seen[decision], models[decision : decision + 1])
    return models


def train(examples: list[Example], model: Records) -> None:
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
    model["weights"] = fitted.coef_[0] / scale
    model["bias"] = fitted.intercept_[0] - centre / scale @ fitted.coef_[0]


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

    models, scores = fit(list(sets.values())), []
    if options.write:
        weights = [
            {name: model[name].astype(float).round(4).tolist() for name in model.dtype.names}
            for model in models
        ]
        WEIGHTS_FILE.write_text(json.dumps(weights) + "\n")
    for path, streams in sets.items():
        if options.leave_one_out:
            models = fit([others for other, others in sets.items() if other != path])
        scores.append(play(streams[0], models)[0])
        print(f"{path.name:26} B-cubed F1 {scores[-1]:.3f}")
    print(f"mean {mean(scores):.3f}")


if __name__ == "__main__":
    main()
