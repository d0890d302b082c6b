"""Sets the bar that holds bursts to about so many a day. It never falls far enough to fill a quota."""

import math

from newshive.compiled import Float, Int, step
from newshive.moments import DAY

_BASE, _SELECTIVITY = 1.3, 0.7
"""The bar starts from the number of reports that compete for each burst that is wanted."""
_AIM = 0.95
"""A little under what is asked for, since the bar rises only after bursts were raised."""
_DAYS_PER_STEP = 4.0
"""Being this many days' bursts ahead raises the bar by one. Falling further behind lowers it no more."""
_TESTS_PER_BURST = 120
_CROWDED = 2.0
"""The bar rises steeply once one day has had this many days' bursts."""


class Budget:
    ahead: Float
    """How many days' bursts were raised beyond the allowance."""
    today: Float
    """How many days' bursts were raised lately, each fading over a day."""
    clock: Int
    age: Float
    """In days."""


@step
def advance(budget: Budget, now: int) -> None:
    days = (now - budget.clock) / DAY if budget.clock else 0.0
    budget.ahead = max(budget.ahead - _AIM * days, -_DAYS_PER_STEP)
    budget.today, budget.clock = budget.today * math.exp(-days), now
    budget.age += days


@step
def bar(budget: Budget, reports_a_day: float, per_day: float) -> float:
    lead, crowd = budget.ahead / _DAYS_PER_STEP, (budget.today / _CROWDED) * (budget.today / _CROWDED)
    usual = _BASE + _SELECTIVITY * math.log(reports_a_day / per_day)
    # Routine takes a few days to learn.
    usual += math.exp(-budget.age / 2)
    return usual + lead + 4 * max(lead, 0.0) * lead + crowd * crowd * crowd * crowd


@step
def stride(budget: Budget, reports_a_day: float, per_day: float) -> int:
    """While only large events can clear the bar, it is enough to test one report in so many. All count."""
    pressed = budget.ahead > 0 or budget.today > 1 / 3
    crowd = reports_a_day / per_day / _TESTS_PER_BURST
    return 1 + int(crowd * min(crowd, 2.0)) if pressed else 1


@step
def spend(budget: Budget, per_day: float) -> None:
    budget.ahead += 1 / per_day
    budget.today += 1 / max(per_day, 2.0)
