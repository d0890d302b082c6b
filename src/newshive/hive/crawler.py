"""The swarm on live sites (section 2.2)."""

import threading
from collections.abc import Callable, Sequence

from newshive.collect import pauses, visits
from newshive.collect.causes import failure
from newshive.collect.filing import Organise
from newshive.collect.network import Network
from newshive.collect.roster import typed_url
from newshive.errors import FetchError, HostDownError, InputError
from newshive.hive import keeping, view
from newshive.hive.colony import Colony
from newshive.hive.errands import Errands
from newshive.hive.harvest import Harvest
from newshive.hive.setbacks import Setbacks, may_pass
from newshive.moments import MINUTE
from newshive.store import hive, log, revisions
from newshive.store.database import Database
from newshive.swarm.agents import dances
from newshive.swarm.frontier import is_headline
from newshive.swarm.roaming import Access, Roaming
from newshive.swarm.space import Page
from newshive.swarming import Crawled
from newshive.urls import outlet_of, without_password

_CACHED_FOR = 30 * MINUTE
_SAVE_EVERY = 25
"""In turns that brought pages, so that a kill loses little and the listings follow the crawl."""


def starting_points(addresses: Sequence[str], turns: int) -> list[str]:
    if not addresses:
        raise InputError("Nothing to crawl. Give a site's address, such as https://some-paper.example.")
    if type(turns) is not int or turns < 1:
        raise InputError(f"A crawl cannot take {turns!r} turns. Give a count from 1.")
    urls = [typed_url(address) if isinstance(address, str) else None for address in addresses]
    if None in urls:
        raise InputError(f"{without_password(str(addresses[urls.index(None)]))!r} is not a web address.")
    return list(dict.fromkeys(filter(None, urls)))


class Crawler:
    def __init__(
        self,
        db: Database,
        colony: Colony,
        network: Network,
        organise: Organise,
        clock: Callable[[], float],
    ) -> None:
        self._db, self._colony, self._space, self._fetcher = db, colony, colony.space, network.fetcher
        self._organise, self._clock = organise, clock
        self._now = int(clock())
        self._sites: set[str] = set()
        self._starts: list[Page] = []
        self._yielding: set[str] = set()
        """The sites that have given a page to go on from."""
        self._errands, self._setbacks, self._harvest = Errands(network), Setbacks(), Harvest(colony.space)
        self._crawled = Crawled(turns_left=0)

    def run(
        self, urls: Sequence[str], turns: int, on_turn: Callable[[Crawled], None], stop: threading.Event
    ) -> Crawled:
        """A crawl that was stopped goes on with the turns that it had left."""
        self._fetcher.trust_only(urls)
        with self._db.reading():
            keeping.take_in(self._db, self._space)
            asked, left = hive.recalled(self._db, "crawl") or (0, 0)
            pauses.restore(self._db, self._fetcher, self._now)
        resumed, returning = bool(left) and asked == turns, bool(self._space.pages)
        crawled = self._crawled = Crawled(turns_left=left if resumed else turns)
        self._sites, self._starts = set(map(outlet_of, urls)), list(map(self._space.page_at, urls))
        self._begin(stop)
        roaming, fruitful = Roaming(self._space, self._colony.chance, self._reach), 0
        if returning and not resumed:
            self._colony.call_home()
            roaming.unscouted += (link for page in self._starts for link in page.links)
        while crawled.turns_left and not stop.is_set():
            self._now = int(self._clock())
            for page in self._starts:  # News shows there first.
                self._reach(page)
            if returning:
                roaming.unscouted += self._ask_for_headlines()
            crawled.turn = view.turn(self._colony.turn(roaming, self._now))
            crawled.turns_left -= 1
            idle = self._errands.idle
            if self._collect(stop) and (fruitful := fruitful + 1) % _SAVE_EVERY == 0:
                self._save(turns)
            crawled.dances = dances(self._colony.swarm.agents)
            on_turn(crawled)
            if crawled.turns_left and not self._wait_for_sites(idle, stop):
                crawled.halted = " ".join(self._setbacks.given_up.values())
                break
        self._save(turns)
        return crawled

    def _begin(self, stop: threading.Event) -> None:
        """Agents need one page with links. Each start is asked anew, as it may lead to another site."""
        for page in self._starts:
            page.fetched, page.validators = None, (None, None)
        while not stop.is_set():
            for page in self._starts:
                self._reach(page)
            self._collect(stop)
            if self._yielding:
                return
            if not any(map(self._is_to_come, self._starts)):
                reasons = " ".join(failed.message for failed in self._crawled.failures[:3])
                raise FetchError(f"There is nothing to crawl. {reasons or 'No link stays on the site.'}")
            if self._errands.idle:
                stop.wait(self._setbacks.shortest_pause())

    def _ask_for_headlines(self) -> list[Page]:
        """Asks for the starts' unread headlines, since a graph that is known draws agents away from them."""
        unread = (link for page in self._starts for link in page.links if not (link.fetched or link.reading))
        headlines = (link for link in unread if is_headline(link.label))
        return [link for link in headlines if self._reach(link) == "awaited"]

    def _is_to_come(self, page: Page) -> bool:
        setbacks = self._setbacks
        return not (
            page.fetched or page in setbacks.set_aside or outlet_of(page.url or "") in setbacks.given_up
        )

    def _wait_for_sites(self, idle: bool, stop: threading.Event) -> bool:
        """Keeps a pause from using up the turns. Returns whether any site is left."""
        setbacks = self._setbacks
        if self._yielding <= setbacks.given_up.keys():
            return False
        if idle or all(map(setbacks.is_closed, self._yielding)):
            stop.wait(setbacks.shortest_pause())
        return True

    def _reach(self, page: Page) -> Access:
        """A stale copy serves while its host has no room."""
        if not page.url or (page.fetched and self._now - page.fetched < _CACHED_FOR):
            return "ready"
        site = outlet_of(page.url)
        if (awaited := self._errands.awaited_from(site)) is page:
            return "awaited"
        held_back = page in self._setbacks.set_aside or self._setbacks.is_closed(site)
        if awaited or site not in self._sites or held_back:
            return "ready" if page.fetched or page.reading else "barred"
        sites = None if page in self._starts else frozenset(self._sites)  # A start says where its site is.
        self._errands.ask(page, page.url, sites)
        self._crawled.requests += 1
        return "awaited"

    def _collect(self, stop: threading.Event) -> bool:
        """Ends a turn, and returns whether any answer came."""
        answers = self._errands.end_turn(stop)
        for page, result in answers:
            self._note(page, result)
        return bool(answers)

    def _note(self, page: Page, result: visits.Looked | BaseException) -> None:
        url = page.url or ""
        if isinstance(result, BaseException) and may_pass(result):
            self._note_setback(page, url, result)
            return
        page.fetched = self._now
        self._space.changed.add(page.number)
        self._setbacks.note_answer(outlet_of(url))
        if isinstance(result, BaseException):
            self._crawled.failures.append(failure(url, result))
            return
        # A second try has made up for the first.
        self._crawled.failures = [failed for failed in self._crawled.failures if failed.address != url]
        page.validators = result.validators.etag, result.validators.last_modified
        if not (found := result.page):
            return
        if found.outlet and page in self._starts:
            self._sites.add(found.outlet)
        if not found.outlet or found.outlet not in self._sites:
            return
        if not found.not_article:
            self._harvest.add(page, found, self._now)
        own = (link for link in found.links if outlet_of(link.url) in self._sites)
        self._space.link(page, [self._space.page_at(link.url, link.text[:300]) for link in own])
        if page.links or page.reading:
            self._yielding.add(found.outlet)

    def _note_setback(self, page: Page, url: str, error: BaseException) -> None:
        self._setbacks.note_failure(outlet_of(url), page, error)
        if isinstance(error, HostDownError):
            self._crawled.requests -= 1  # It was not sent.
        else:
            self._crawled.failures.append(failure(url, error))
        with self._db.writing():
            pauses.remember(self._db, error, int(self._clock()))

    def _save(self, turns: int) -> None:
        drafts = self._harvest.take()
        self._crawled.articles += self._organise(row for page, row in drafts if not page.position).articles
        with self._db.writing():
            for page, row in drafts:
                # A file's row with this address has another digest, and is never revised.
                if position := log.position_of(self._db, row.digest):
                    page.position = page.position or position
                    self._crawled.revisions += revisions.revise(self._db, position, row._asdict(), self._now)
            hive.remember(self._db, "crawl", (turns, self._crawled.turns_left))
        self._colony.save()
