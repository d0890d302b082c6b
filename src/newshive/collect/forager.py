"""Uses the requests that a watched site's polls and pages leave unused."""

from collections import deque
from collections.abc import Collection
from concurrent.futures import Future
from typing import NamedTuple

from newshive.collect import calls, visits
from newshive.collect.ledger import Ledger
from newshive.collect.network import Network
from newshive.extract import NotArticle, Page
from newshive.fetch import Validators
from newshive.moments import MINUTE
from newshive.store import hive, links, sources
from newshive.store.database import Database
from newshive.store.sources import Followed
from newshive.swarm.agents import Tasks
from newshive.swarm.steering import Steering
from newshive.urls import origin_of, outlet_of

_SHARE = 3
"""It takes at most one in so many of the requests that the courtesy delay allows."""
_CHOICES = 10
"""In a row, to get past links that the site's feeds have brought already."""
_SITES_AT_ONCE = 20


class _Site(NamedTuple):
    front_page: str
    source: Followed


class Forager:
    def __init__(self, db: Database, network: Network, ledger: Ledger, steering: Steering) -> None:
        self._db, self._network, self._ledger, self._steering = db, network, ledger, steering
        self._sites: dict[str, _Site] = {}
        self._offered: dict[str, int] = {}
        """When each site's last spare request was used or passed up."""
        self._under_way: dict[str, tuple[str, Future[visits.Looked]]] = {}
        self._recruited = self._worked = 0
        self._unsaved = False
        self._turns: deque[tuple[int, Tasks]] = deque(maxlen=hive.KEPT_TURNS)

    def see(self, url: str, page: Page, now: int) -> None:
        """Takes in the links of any page that was read."""
        if site := self._sites.get(outlet := outlet_of(url)):
            own = ((link.url, link.text) for link in page.links if outlet_of(link.url) == outlet)
            listing = page.not_article is NotArticle.LISTING or url == site.front_page
            self._steering.note(site.front_page, url, own, listing, now)

    def work(self, busy: Collection[str], now: int) -> None:
        """Notes what has come back, and asks each site that is not among the `busy` origins for one more."""
        if now == self._worked:
            return
        self._sites, self._worked = self._own_sites(), now
        for outlet in [outlet for outlet, (_, future) in self._under_way.items() if future.done()]:
            self._note(outlet, *self._under_way.pop(outlet), now)
        if abs(now - self._recruited) >= MINUTE:
            self._recruited = now
            self._steering.recruit(calls.rising_words(self._db, now), calls.followed_words(self._db))
        rest, passed = max(1, _SHARE * self._network.delay), {*map(outlet_of, busy), *self._under_way}
        free = [
            one for one in self._sites if one not in passed and abs(now - self._offered.get(one, 0)) >= rest
        ]
        for outlet in sorted(free, key=lambda one: self._offered.get(one, 0))[:_SITES_AT_ONCE]:
            self._offered[outlet], site = now, self._sites[outlet]
            if url := self._choose(site, now):
                look = visits.look_at(
                    self._network.fetcher, url, Validators(), site.source.timezone, {outlet}
                )
                self._under_way[outlet] = url, self._network.start(look)

    def save(self) -> None:
        """The leading words and any turns, to be shown. A database of the hive method shows its own."""
        if self._unsaved:
            with self._db.writing():
                if not hive.last_article(self._db):
                    turns = enumerate(self._turns, hive.last_turn(self._db) + 1)
                    hive.save_turns(self._db, ((at, now, *tasks) for at, (now, tasks) in turns))
                    hive.save_dances(self._db, self._steering.leading_words())
            self._turns.clear()
            self._unsaved = False

    def _own_sites(self) -> dict[str, _Site]:
        """Only sites that the user chose: an aggregator's feed leads to thousands of others."""
        with self._db.reading():
            every = sources.every(self._db)
        return {
            outlet_of(url): _Site(f"{origin_of(url)}/", source)
            for source in every
            if source.pages and source.last_success and not source.failures
            for url in [source.typed or source.url]
        }

    def _choose(self, site: _Site, now: int) -> str | None:
        for _ in range(_CHOICES):
            url = self._steering.choose(site.front_page, now)
            self._unsaved = True
            self._turns += ((now, tasks) for tasks in self._steering.tasks)
            with self._db.reading():
                if url is None or not (links.keyed(self._db, url) or links.claiming(self._db, url)):
                    return url
        return None

    def _note(self, outlet: str, url: str, future: Future[visits.Looked], now: int) -> None:
        self._offered[outlet], result = now, future.exception() or future.result()
        if isinstance(result, visits.Looked) and result.page:
            self.see(url, result.page, now)
        with self._db.writing():
            if (site := self._sites.get(outlet)) and sources.numbered(self._db, site.source.id):
                self._ledger.note_find(site.source, url, result, now)
