"""How much evidence a rise needs, given how often chance alone would give one in this stream.

In real news a report's kin crowd into its own hours, so a handful together is seldom chance. In a steady
stream they are as likely at any time, and the many tests that are made each week must be paid for.
"""

import math

from newshive.bursts.kin import Kin
from newshive.compiled import Float, Int, step
from newshive.moments import DAY, HOUR

_TRIALS_A_DAY, _SETTLED = 200, 150
_MEMORY, _IMAGINED_TRIALS = 14 * DAY, 25
_STEADY, _EVENTFUL = 0.15, 0.4
_LEAST_DOUBT, _MARGIN = 0.15, 2.0


class Doubt:
    trials: Float
    lead: Float
    """In how many more trials the kin crowded into the latest reports than into as many old ones."""
    clock: Int


@step
def wants_trial(doubt: Doubt, lot: int, reports_a_day: float, now: int) -> bool:
    enough = doubt.trials > _SETTLED and now - doubt.clock < HOUR
    return not enough and lot % (1 + int(reports_a_day / _TRIALS_A_DAY)) == 0


@step
def try_out(doubt: Doubt, kin: Kin, oldest: int, start: int, now: int) -> None:
    latest, difference = kin.numbers[0], 0
    length = min(latest - start, start - oldest)
    for one in range(1, kin.count):
        difference += (kin.numbers[one] >= latest - length) - (kin.numbers[one] < oldest + length)
    if abs(difference) > 1:
        kept, doubt.clock = math.exp((doubt.clock - now) / _MEMORY) if doubt.trials else 0.0, now
        # Each report of a clump is a trial, so a large one would else pass for many.
        doubt.trials = doubt.trials * kept + 1 / abs(difference)
        doubt.lead = doubt.lead * kept + 1 / difference


@step
def least_evidence(doubt: Doubt, reports_a_day: float) -> float:
    """As a log-likelihood ratio."""
    crowding = doubt.lead / (doubt.trials + _IMAGINED_TRIALS)
    share = min(max((_EVENTFUL - crowding) / (_EVENTFUL - _STEADY), _LEAST_DOUBT), 1.0)
    return share * (math.log(7 * reports_a_day + 1) + _MARGIN)
