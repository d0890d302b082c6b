"""The learned decisions: whether an article joins a story, and whether two stories are one.

Each is a logistic model over the signals below. scripts/fit.py fits both.
"""

import math
from pathlib import Path
from typing import Annotated

from newshive.compiled import Float, Floats, Int, step
from newshive.organise.adaptive.signature import Likeness, Signature

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
SIGNALS = 24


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
def decide(model: Model, one: Signature, other: Signature, likeness: Likeness, days: float, rival: float, seen: Evidence) -> float:
    """The log odds that the two, `days` apart, are about one event."""
    signals = seen.signals
    signals[0] = 0.6 * likeness.terms + 0.4 * likeness.meaning
    signals[1] = math.sqrt(likeness.terms)
    signals[2] = likeness.meaning
    signals[3] = likeness.names
    signals[4] = likeness.covered
    signals[5] = likeness.covering
    signals[6] = math.log(1 + likeness.shared)
    signals[7] = math.log(min(one.words / one.size, 500.0))
    signals[8] = math.log(min(other.words / other.size, 500.0))
    signals[9] = math.log(min(one.size, 50.0))
    signals[10] = math.log(min(other.size, 50.0))
    signals[11] = one.norm / one.size
    signals[12] = other.norm / other.size
    signals[13] = math.log(1 + days)
    signals[14] = signals[2] * signals[12]
    signals[15] = rival
    signals[16] = math.log(min(seen.position, 500) + 10)
    signals[17] = min(one.name_norm / one.norm, other.name_norm / other.norm)
    signals[18] = math.sqrt(likeness.terms * signals[11] * signals[12])
    signals[19] = math.sqrt(likeness.names)
    signals[20] = signals[17] * (1 - signals[19])
    signals[21] = math.sqrt(likeness.covered * likeness.covering)
    signals[22] = signals[1] * signals[7]
    signals[23] = signals[2] * signals[7]
    odds = model.bias
    for signal in range(SIGNALS):
        odds += signals[signal] * model.weights[signal]
    return odds
