"""A crawl's requests, and how long a turn waits for them.

Each host takes one request a turn, and the answers are read between turns in the order of asking. So timing
changes no result while hosts answer promptly, and one that does not is left behind with its agent.
"""

import threading
import time
from collections.abc import Container
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import NamedTuple

from newshive.collect import visits
from newshive.collect.network import Network
from newshive.fetch import Validators
from newshive.swarm.space import Page
from newshive.urls import outlet_of

_PROMPT = 1.5
"""Seconds, beyond the courtesy delay, for which a turn waits for the next answer."""
_HEED = 0.2
"""Seconds within which a stop is noticed."""


class _Errand(NamedTuple):
    page: Page
    url: str
    answer: Future[visits.Looked]


class Errands:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._under_way: dict[str, _Errand] = {}
        self._prompt: dict[str, bool] = {}
        """Whether each site that has been asked answered within its turn the last time."""
        self._asked: set[str] = set()
        """The sites that were asked in this turn."""

    @property
    def idle(self) -> bool:
        return not self._under_way

    def awaited_from(self, site: str) -> Page | None:
        return self._under_way[site].page if site in self._under_way else None

    def ask(self, page: Page, url: str, sites: Container[str] | None) -> None:
        """With `sites`, redirects are followed only to those."""
        network, site = self._network, outlet_of(url)
        if network.fetcher.wait(url) > network.delay:
            self._prompt[site] = True  # It may have been late only by its Crawl-delay.
        look = visits.look_at(network.fetcher, url, Validators(*page.validators), "UTC", sites)
        self._under_way[site] = _Errand(page, url, network.start(look))
        self._asked.add(site)

    def end_turn(self, stop: threading.Event) -> list[tuple[Page, visits.Looked | BaseException]]:
        """Returns the answers that have come."""
        expected = {site for site in self._asked if self._prompt.get(site, True)}
        if expected:  # A site's first answer comes after that for its robots.txt.
            delays = 1 if expected <= self._prompt.keys() else 2
            self._await(expected, self._delay_of(expected) * delays + _PROMPT, stop)
        elif self._under_way:  # The turn keeps its usual length, or slow sites would see none of the crawl.
            late = set(self._under_way)
            self._await(late, self._delay_of(late) + _HEED, stop, any_one=True)
        answered = [site for site, errand in self._under_way.items() if errand.answer.done()]
        self._prompt |= {site: site in answered for site in self._asked}
        self._asked.clear()
        errands = map(self._under_way.pop, answered)
        return [(page, answer.exception() or answer.result()) for page, _, answer in errands]

    def _delay_of(self, sites: set[str]) -> float:
        """A Crawl-delay lengthens the turn: a request that is held back is not late."""
        network = self._network
        return max(network.delay, *(network.fetcher.wait(self._under_way[site].url) for site in sites))

    def _await(self, sites: set[str], patience: float, stop: threading.Event, any_one: bool = False) -> None:
        pending, deadline = {self._under_way[site].answer for site in sites}, time.monotonic() + patience
        while pending and not stop.is_set() and (left := deadline - time.monotonic()) > 0:
            done, pending = wait(pending, min(left, _HEED), FIRST_COMPLETED)
            if done and any_one:
                return
            if done:  # Many answers take a while to parse, which is not their hosts' fault.
                deadline = max(deadline, time.monotonic() + _PROMPT)
