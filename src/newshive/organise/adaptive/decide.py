"""The learned decisions: whether an article joins a story, and whether two stories are one.

Each is a logistic model over the evidence below. scripts/fit.py fits both.
"""

import json
import math
from pathlib import Path
from typing import Annotated

from newshive.compiled import Float, Floats, Int, Records, records, step
from newshive.moments import DAY, UNDATED
from newshive.organise.adaptive.signature import Likeness, Signature

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
JOIN, MERGE = range(2)
SIGNALS = 28


class Model:
    weights: Annotated[Floats, f"{SIGNALS}f4"]
    bias: Float


class Evidence:
    """What one decision saw."""

    id: Int
    other_id: Int
    signals: Annotated[Floats, f"{SIGNALS}f4"]


def load_models() -> Records:
    models = records(Model, 2)
    for decision, weights in enumerate(json.loads(WEIGHTS_FILE.read_bytes())):
        for name, values in weights.items():
            models[name][decision] = values
    return models


@step
def blend(likeness: Likeness) -> float:
    return 0.6 * likeness.terms + 0.4 * likeness.meaning


@step
def gap(one: Signature, other: Signature) -> int:
    """The time between their spans, or 0 if they overlap or either is undated."""
    if one.last == UNDATED or other.last == UNDATED:
        return 0
    return max(0, max(one.first - other.last, other.first - one.last))


@step
def decide(
    model: Model, one: Signature, other: Signature, likeness: Likeness, rival: float, stream, seen: Evidence
) -> float:
    """The log odds that the two are about one event. `rival` is the best blend that `one` has elsewhere."""
    seen.id, seen.other_id = one.id, other.id
    signals = seen.signals
    signals[0] = blend(likeness)
    signals[1] = math.sqrt(likeness.terms)
    signals[2] = likeness.meaning
    signals[3] = likeness.names
    signals[4] = likeness.covered
    signals[5] = likeness.covering
    signals[6] = math.log(1 + likeness.shared)
    signals[7] = math.log(min(one.words / one.size, 500))
    signals[8] = math.log(min(other.words / other.size, 500))
    signals[9] = math.log(min(one.size, 50))
    signals[10] = math.log(min(other.size, 50))
    signals[11] = one.norm / one.size
    signals[12] = other.norm / other.size
    signals[13] = math.log(1 + gap(one, other) / DAY)
    signals[14] = one.last == UNDATED or other.last == UNDATED
    signals[15] = rival
    signals[16] = stream.crowding
    signals[18] = math.sqrt(likeness.lead)
    signals[19] = stream.background
    signals[20] = stream.usual_background
    signals[21] = stream.usual_closest
    signals[22] = math.sqrt(likeness.terms * signals[11] * signals[12])
    signals[23] = math.log(min(stream.position, 500) + 10)
    signals[24] = stream.background_meaning
    signals[25] = math.log(1 + (stream.position - other.touched_position) / 30)
    signals[26] = 1 / other.size
    signals[27] = math.sqrt(likeness.names)
    signals[17] = min(one.name_norm / one.norm, other.name_norm / other.norm)

    odds = model.bias
    for signal in range(SIGNALS):
        odds += signals[signal] * model.weights[signal]
    return odds
