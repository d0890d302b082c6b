"""The learned decisions: whether an article joins a story, and whether two stories are one.

Each is a logistic model over the signals below. scripts/fit.py fits both. More signals, or a neural network,
fit the labelled streams better and a stream left out of the fitting worse.
"""

import math
from pathlib import Path
from typing import Annotated

from newshive.compiled import Float, Floats, Int, step
from newshive.organise.adaptive.signature import Likeness, Signature

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
SIGNALS = 9

Weights = dict[str, dict[str, list[float] | float]]
"""The fields of a `Model`, for "join" and for "merge"."""


class Model:
    weights: Annotated[Floats, f"{SIGNALS}f4"]
    bias: Float


class Evidence:
    """What one decision saw."""

    position: Int
    id: Int
    """0 for an article."""
    other_id: Int
    signals: Annotated[Floats, f"{SIGNALS}f4"]


@step
def decide(
    model: Model, one: Signature, other: Signature, likeness: Likeness, days: float, seen: Evidence
) -> float:
    """The log odds that `one`, the smaller, is about the same event as `other`, `days` away."""
    signals = seen.signals
    signals[0] = math.sqrt(likeness.terms)
    signals[1] = likeness.meaning
    signals[2] = likeness.covered
    signals[3] = likeness.covering
    signals[4] = math.log(min(one.words / one.size, 500.0))
    signals[5] = math.log(1 + days)
    # Early in a stream, rarity is poorly known.
    signals[6] = math.log(min(seen.position, 500) + 10)
    signals[7] = min(one.name_norm / one.norm, other.name_norm / (other.norm + 1e-9))
    signals[8] = math.log(min(one.size, 50.0))
    odds = model.bias
    for signal in range(SIGNALS):
        odds += signals[signal] * model.weights[signal]
    return odds
