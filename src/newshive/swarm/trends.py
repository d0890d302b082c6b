"""Which terms the latest headlines hold more often than they used to."""

import math
from collections import OrderedDict

from newshive.moments import DAY, HOUR
from newshive.swarm.reading import Terms

_LATELY, _USUALLY = 3 * HOUR, 7 * DAY
_PRIOR = 1000
"""Every term starts as if seen once in so many headlines, so that a new one is not infinitely surprising."""
_HALF = 6.0
"""The log-likelihood ratio at which a term's rise is a half."""
_MOST_TERMS, _REMEMBERED = 200_000, 10_000


class _Count:
    """Two counts that fade, one within hours and one within days."""

    __slots__ = ("lately", "time", "usually")

    def __init__(self, now: int) -> None:
        self.lately, self.usually, self.time = 0.0, 0.0, now

    def at(self, now: int) -> "_Count":
        if now > self.time:
            self.lately *= math.exp((self.time - now) / _LATELY)
            self.usually *= math.exp((self.time - now) / _USUALLY)
        self.time = now
        return self


class Trends:
    def __init__(self) -> None:
        self._counts: dict[str, _Count] = {}
        self._all = _Count(0)
        self._latest: OrderedDict[Terms, None] = OrderedDict()

    def add(self, headline: Terms, now: int) -> None:
        if headline in self._latest:  # A wire sends one headline several times.
            return
        self._latest[headline] = None
        if len(self._latest) > _REMEMBERED:
            self._latest.popitem(last=False)
        if len(self._counts) > _MOST_TERMS:
            by_use = sorted(self._counts.items(), key=lambda item: -item[1].at(now).usually)
            self._counts = dict(by_use[: _MOST_TERMS // 2])
        own = [self._counts.get(term) or self._counts.setdefault(term, _Count(now)) for term in set(headline)]
        for count in (self._all, *own):
            count.at(now).lately += 1
            count.usually += 1

    def rise(self, term: str, now: int) -> float:
        """From 0 to 1. One headline is no trend, so the first is not counted."""
        if (count := self._counts.get(term)) is None or (seen := count.at(now).lately - 1) <= 0:
            return 0.0
        every = self._all.at(now)
        share = (count.usually - count.lately + 1) / (every.usually - every.lately + _PRIOR)
        expected = share * every.lately
        if seen <= expected:
            return 0.0
        surprise = seen * math.log(seen / expected) - seen + expected
        return surprise / (surprise + _HALF)
