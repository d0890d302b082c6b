"""Redirects, robots.txt and the hosts' queues, put together."""

import asyncio
import time
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from yarl import URL

from newshive.errors import FetchError, OffSiteError, RedirectError, RobotsError, StatusError, TooLargeError
from newshive.fetch import _robots
from newshive.fetch._addresses import Guard, web_url
from newshive.fetch._headers import conditions, retry_after, validators
from newshive.fetch._hosts import Host, PausedError
from newshive.fetch._records import Limits, Response, Validators
from newshive.fetch._robots import Robots
from newshive.fetch._transport import AGENT, Answer, Transport
from newshive.moments import DAY, MINUTE
from newshive.urls import normalise_url, outlet_of

_PERMANENT = (301, 308)
_REDIRECTS = (*_PERMANENT, 302, 303, 307)
_SWEEP_EVERY = 10 * MINUTE


@dataclass(slots=True)
class _RobotsLookup:
    """One fetch of a robots.txt, shared by all who need it."""

    task: "asyncio.Task[Robots | FetchError]"
    expires: float


class Fetcher:
    """Fetches from any number of tasks at once. Share one, since it holds the hosts' queues.

        async with Fetcher(typed=["http://localhost:8000"]) as fetcher:
            response = await fetcher.get("http://localhost:8000/feed.xml")

    `typed` lists the addresses that the user typed. Only their origins (host and port) may be private.
    """

    def __init__(self, limits: Limits | None = None, *, typed: Iterable[str] = ()) -> None:
        self._limits = limits or Limits()
        self._guard = Guard()
        self._hosts: dict[str, Host] = {}
        self._lookups: dict[URL, _RobotsLookup] = {}
        self._swept = time.monotonic()
        self.trust_only(typed)

    async def __aenter__(self) -> Self:
        self._transport = Transport(self._guard)
        return self

    async def __aexit__(self, *_: object) -> None:
        tasks = [lookup.task for lookup in self._lookups.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._transport.close()

    def trust_only(self, typed: Iterable[str]) -> None:
        """Replace `typed`. Never pass an address from a page, a feed, an OPML file or a web form."""
        self._guard.trust_only(map(web_url, typed))

    def pause(self, url: str, seconds: float) -> None:
        """Leave an address's host alone, as it asked of an earlier fetcher."""
        self._host(web_url(url)).pause(seconds)

    def wait(self, url: str) -> float:
        """Seconds for which its host's delay or pause would hold a request back. Any thread may ask."""
        host = self._hosts.get(web_url(url).host_port_subcomponent or "")
        return max(0, host.wait()) if host else 0

    async def get(
        self, url: str, known: Validators | None = None, sites: Container[str] | None = None
    ) -> Response:
        """Fetch an address, or raise a FetchError. With `known`, the answer may be `not_modified`.

        With `sites`, redirects are followed only to those outlets.
        """
        self._sweep()
        known, size = known or Validators(), self._limits.size
        asked = conditions(known)
        final, answer, hops = await self._follow(web_url(url), asked, size, obey_robots=True, sites=sites)
        host, unchanged = final.host_port_subcomponent, answer.status == 304 and bool(asked)
        if not (200 <= answer.status < 300 or unchanged):
            raise StatusError(
                f"{host} answered {answer.status} {answer.reason!a} for {final.raw_path}.", answer.status
            )
        if len(answer.body) > size:
            raise TooLargeError(
                f"{host} sent more than the limit of {size / 2**20:.3g} MB for {final.raw_path}."
            )
        return Response(
            url=str(final),
            moved=bool(hops) and all(status in _PERMANENT for status in hops),
            not_modified=unchanged,
            body=answer.body,
            content_type=answer.headers.get("Content-Type"),
            validators=validators(answer.headers, known if unchanged else Validators()),
        )

    async def sitemaps(self, url: str) -> tuple[str, ...]:
        """The Sitemap lines of the robots.txt that governs this address."""
        return (await self._robots(web_url(url))).sitemaps

    async def _follow(
        self,
        url: URL,
        headers: Mapping[str, str],
        size: int,
        *,
        obey_robots: bool,
        sites: Container[str] | None = None,
    ) -> tuple[URL, Answer, list[int]]:
        start, seconds = url.host_port_subcomponent, self._limits.seconds
        hops: list[int] = []
        while len(hops) <= self._limits.redirects:
            name = url.host_port_subcomponent
            if obey_robots:
                robots = await self._robots(url)
                self._host(url).crawl_delay = robots.delay
                if not robots.allows(str(url)):
                    raise RobotsError(f"The robots.txt of {name} forbids {url.raw_path_qs}.")
            host = self._host(url)
            async with host.turn() as allowed:
                answer = await self._transport.ask(url, headers, size, min(seconds, allowed))
                if (pause := retry_after(answer.status, answer.headers)) is not None:
                    host.pause(pause)
                    raise PausedError(
                        f"{name} answered {answer.status}, and is left alone for {pause:.0f} s.",
                        pause,
                        name or "",
                    )
            if answer.status not in _REDIRECTS or "Location" not in answer.headers:
                return url, answer, hops
            url, seconds = web_url(answer.headers["Location"], url), seconds - answer.seconds
            origin = f"{url.origin()}/"
            if sites is not None and outlet_of(normalise_url(origin) or origin) not in sites:
                raise OffSiteError(f"{name} redirects to another site, {url.host_port_subcomponent}.")
            hops.append(answer.status)
        raise RedirectError(f"{start} redirects more than {self._limits.redirects} times.")

    def _host(self, url: URL) -> Host:
        name = url.host_port_subcomponent or ""
        if name not in self._hosts:
            self._hosts[name] = Host(name, self._limits)
        return self._hosts[name]

    async def _robots(self, url: URL) -> Robots:
        origin = url.origin()
        lookup = self._lookups.get(origin)
        if lookup is None or lookup.expires <= time.monotonic():
            task = asyncio.create_task(self._look_up(origin))
            lookup = self._lookups[origin] = _RobotsLookup(task, time.monotonic() + DAY)
        robots = await asyncio.shield(lookup.task)
        if isinstance(robots, FetchError):
            # Those who were waiting share the failure. The next to ask tries again, in the host's queue.
            lookup.expires = 0
            raise robots.with_traceback(None)
        return robots

    async def _look_up(self, origin: URL) -> Robots | FetchError:
        try:
            _, answer, _ = await self._follow(origin / "robots.txt", {}, _robots.MAX_SIZE, obey_robots=False)
        except RedirectError:  # The RFC counts this as having none.
            return Robots(b"", AGENT)
        except FetchError as error:
            return error
        if answer.status >= 500:
            host = origin.host_port_subcomponent
            return RobotsError(
                f"The robots.txt of {host} answers {answer.status}, which means keep out for now."
            )
        return Robots(answer.body, AGENT)

    def _sweep(self) -> None:
        """Forget what has lapsed, so that months of following links do not fill the memory."""
        now = time.monotonic()
        if now - self._swept > _SWEEP_EVERY:
            self._swept = now
            self._lookups = {
                origin: lookup for origin, lookup in self._lookups.items() if lookup.expires > now
            }
            self._hosts = {name: host for name, host in self._hosts.items() if not host.is_idle()}
