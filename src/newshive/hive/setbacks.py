"""Which pages and sites a crawl leaves alone after a failure. Nothing here outlives the call."""

import math
import time
from collections import Counter, defaultdict

from newshive.errors import HostDownError, NetworkError, RetryLaterError, StatusError
from newshive.fetch import Limits
from newshive.swarm.space import Page

_GONE = (404, 410)
_MOST_PAUSES = 4
"""In a row. A site that needs more is given up, or a dead one would hold the crawl for ever."""


def may_pass(error: BaseException) -> bool:
    """Whether the failure says nothing of the page itself."""
    if isinstance(error, StatusError):
        return error.status not in _GONE
    return isinstance(error, NetworkError | RetryLaterError)


class Setbacks:
    def __init__(self) -> None:
        self.set_aside: set[Page] = set()
        self.given_up: dict[str, str] = {}
        """The reason, by site."""
        self._failed: set[Page] = set()
        self._second_tries: defaultdict[str, list[Page]] = defaultdict(list)
        self._pauses: Counter[str] = Counter()
        self._until: dict[str, float] = {}

    def note_answer(self, site: str) -> None:
        del self._pauses[site]
        self.set_aside.difference_update(self._second_tries.pop(site, ()))

    def note_failure(self, site: str, page: Page, error: BaseException) -> None:
        """A page has a second try: after its site's pause, or else once its site answers again."""
        if isinstance(error, RetryLaterError):
            self._pauses[site] += 1
            self._until[site] = time.monotonic() + error.retry_after
            if error.retry_after > Limits().patience or self._pauses[site] > _MOST_PAUSES:
                self.given_up[site] = str(error)
        if isinstance(error, HostDownError):
            return  # The page was not asked for.
        if page in self._failed:
            self.set_aside.add(page)
        elif not isinstance(error, RetryLaterError):
            self.set_aside.add(page)
            self._second_tries[site].append(page)
        self._failed.add(page)

    def is_closed(self, site: str) -> bool:
        return site in self.given_up or self._until.get(site, -math.inf) > time.monotonic()

    def shortest_pause(self) -> float:
        """Seconds until a paused site opens again, or 0 if none will."""
        now = time.monotonic()
        ends = (until for site, until in self._until.items() if until > now and site not in self.given_up)
        return min(ends, default=now) - now
