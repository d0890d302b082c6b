"""The swarm on live sites (section 2.2).

Each host takes one request a turn, and the answers are read between turns in the order of asking. So timing
changes no result while hosts answer promptly, and one that does not is left behind with its agent.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from newshive import extract
from newshive.collect import versions, visits
from newshive.collect.causes import failure
from newshive.collect.filing import Organise, fetched_row
from newshive.collect.network import Network
from newshive.collect.roster import typed_url
from newshive.errors import FetchError, HostDownError, InputError
from newshive.fetch import PausedError, Validators
from newshive.hive import keeping, view
from newshive.hive.colony import Colony
from newshive.hive.setbacks import Setbacks, may_pass
from newshive.moments import MINUTE
from newshive.rows import Row
from newshive.script import headline
from newshive.store import hive, log, revisions, sources
from newshive.store.database import Database
from newshive.store.links import Fields
from newshive.swarm.agents import dances
from newshive.swarm.frontier import HEADLINE
from newshive.swarm.roaming import Access, Roaming
from newshive.swarm.space import Page
from newshive.swarming import Crawled
from newshive.urls import outlet_of, without_password

_CACHED_FOR = 30 * MINUTE
_PROMPT = 1.5
"""Seconds, beyond the courtesy delay, for which a turn waits for the next answer."""
_HEED = 0.2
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
        self._db, self._colony, self._space, self._network = db, colony, colony.space, network
        self._delay, self._organise, self._clock = network.delay, organise, clock
        self._now = int(clock())
        self._sites: set[str] = set()
        self._starts: list[Page] = []
        self._under_way: dict[str, tuple[Page, Future[visits.Looked]]] = {}
        self._prompt: dict[str, bool] = {}
        """Whether each site that has been asked answered within its turn the last time."""
        self._asked: set[str] = set()
        """The sites that were asked in this turn."""
        self._yielding: set[str] = set()
        """The sites that have given a page to go on from."""
        self._setbacks = Setbacks()
        self._drafts: list[tuple[Page, Fields, int]] = []
        """The articles read since the last save, and when."""
        self._crawled = Crawled(turns_left=0)

    def run(
        self, urls: Sequence[str], turns: int, on_turn: Callable[[Crawled], None], stop: threading.Event
    ) -> Crawled:
        """A crawl that was stopped goes on with the turns that it had left."""
        self._network.fetcher.trust_only(urls)
        with self._db.reading():
            keeping.take_in(self._db, self._space)
            asked, left = hive.recalled(self._db, "crawl") or (0, 0)
            for origin, until in sources.pauses(self._db, self._now):
                self._network.fetcher.pause(origin, until - self._now)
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
            idle = not self._under_way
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
            if not self._under_way:
                stop.wait(self._setbacks.shortest_pause())

    def _ask_for_headlines(self) -> list[Page]:
        """Asks for the starts' unread headlines, since a graph that is known draws agents away from them."""
        unread = (link for page in self._starts for link in page.links if not (link.fetched or link.reading))
        headlines = (link for link in unread if len(link.label.encode()) >= HEADLINE)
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
        if site in self._under_way and self._under_way[site][0] is page:
            return "awaited"
        held_back = page in self._setbacks.set_aside or self._setbacks.is_closed(site)
        if site in self._under_way or site not in self._sites or held_back:
            return "ready" if page.fetched or page.reading else "barred"
        if self._network.fetcher.wait(page.url) > self._delay:
            self._prompt[site] = True  # It may have been late only by its Crawl-delay.
        sites = None if page in self._starts else frozenset(self._sites)  # A start says where its site is.
        look = visits.look_at(self._network.fetcher, page.url, Validators(*page.validators), "UTC", sites)
        self._under_way[site] = page, self._network.start(look)
        self._asked.add(site)
        self._crawled.requests += 1
        return "awaited"

    def _collect(self, stop: threading.Event) -> bool:
        """Ends a turn, and returns whether any answer came."""
        expected = {site for site in self._asked if self._prompt.get(site, True)}
        if expected:  # A site's first answer comes after that for its robots.txt.
            delays = 1 if expected <= self._prompt.keys() else 2
            self._await(expected, self._delay_of(expected) * delays + _PROMPT, stop)
        elif self._under_way:  # The turn keeps its usual length, or slow sites would see none of the crawl.
            late = set(self._under_way)
            self._await(late, self._delay_of(late) + _HEED, stop, any_one=True)
        answered = [site for site, (_, future) in self._under_way.items() if future.done()]
        self._prompt |= {site: site in answered for site in self._asked}
        self._asked.clear()
        for page, future in map(self._under_way.pop, answered):
            self._note(page, future.exception() or future.result())
        return bool(answered)

    def _delay_of(self, sites: set[str]) -> float:
        """A Crawl-delay lengthens the turn: a request that is held back is not late."""
        urls = (self._under_way[site][0].url or "" for site in sites)
        return max(self._delay, *map(self._network.fetcher.wait, urls))

    def _await(self, sites: set[str], patience: float, stop: threading.Event, any_one: bool = False) -> None:
        pending, deadline = {self._under_way[site][1] for site in sites}, time.monotonic() + patience
        while pending and not stop.is_set() and (left := deadline - time.monotonic()) > 0:
            done, pending = wait(pending, min(left, _HEED), FIRST_COMPLETED)
            if done and any_one:
                return
            if done:  # Many answers take a while to parse, which is not their hosts' fault.
                deadline = max(deadline, time.monotonic() + _PROMPT)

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
            self._note_article(page, found)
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
        if isinstance(error, PausedError):
            with self._db.writing():
                sources.pause(self._db, error.origin, int(self._clock()) + math.ceil(error.retry_after) + 1)

    def _note_article(self, page: Page, found: extract.Page) -> None:
        url = found.url or page.url or ""
        holder = self._space.by_url.get(url)
        if holder and holder.reading and holder is not page:
            if holder.label == headline(found.title, found.text):
                return  # It is another way to an article that is in the graph.
            url = page.url or ""  # A faulty template gives many articles one canonical address.
        self._space.by_url[url] = page
        self._space.write(page, found.title, found.text)
        draft = {"id": None, "url": url, "source": found.outlet, "extra": versions.extra(found)}
        self._drafts.append((page, versions.said(found, self._now) | draft, self._now))

    def _rows(self) -> Iterator[tuple[Page, Row]]:
        """Each with its links in the graph, which a rebuild has only the log to learn from."""
        canonical = {page: url for url, page in self._space.by_url.items()}
        for page, draft, seen in self._drafts:
            own = {target.url: target for target in page.links}
            links = [url for url in draft["extra"]["links"] if url not in own]
            links += (canonical.get(target, url) for url, target in own.items() if target.is_node)
            extra = draft["extra"] | {"links": links}
            yield page, fetched_row(draft["url"], draft | {"extra": extra}, seen, True)

    def _save(self, turns: int) -> None:
        drafts, self._drafts = list(self._rows()), []
        self._crawled.articles += self._organise(row for page, row in drafts if not page.position).articles
        with self._db.writing():
            for page, row in drafts:
                # A file's row with this address has another digest, and is never revised.
                if position := log.position_of(self._db, row.digest):
                    page.position = page.position or position
                    self._crawled.revisions += revisions.revise(self._db, position, row._asdict(), self._now)
            hive.remember(self._db, "crawl", (turns, self._crawled.turns_left))
        self._colony.save()
