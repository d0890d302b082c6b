"""One request and its answer, with no redirect followed."""

import asyncio
import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from newshive.errors import AddressError, NetworkError, TooSlowError
from newshive.fetch._addresses import Guard, literal, web_url

AGENT = "newshive"
_SOCKETS = 200
"""Below the 256 open files that macOS allows by default."""


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    reason: str
    headers: Mapping[str, str]
    body: bytes
    """Only that of a success is read, and only until it has passed the size asked for."""
    seconds: float


class Transport:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._proxies = getproxies()
        self._sockets = asyncio.Semaphore(_SOCKETS)
        self._direct = _session(guard)
        # The proxy is the user's own choice and is usually private, so the guard does not look at it.
        self._proxied = _session(None)

    async def close(self) -> None:
        await self._direct.close()
        await self._proxied.close()
        await self._guard.close()

    async def ask(self, url: URL, headers: Mapping[str, str], size: int, seconds: float) -> Answer:
        self._guard.check_literal(url)
        host = url.host_port_subcomponent
        try:
            async with self._sockets, asyncio.timeout(seconds):
                return await self._exchange(url, headers, size)
        except TimeoutError:
            raise TooSlowError(f"{host} did not finish answering within {seconds:.3g} s.") from None
        except aiohttp.InvalidURL as error:  # An address in disguise, such as 2130706433.
            raise AddressError(f"{host} is not a usable address ({error.description}).") from None
        except aiohttp.ClientResponseError as error:  # Its own text would show a proxy's password.
            raise NetworkError(f"{host} or its proxy answered wrongly ({error.message[:200]}).") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise NetworkError(f"The request to {host} failed ({error or type(error).__name__}).") from None

    async def _exchange(self, url: URL, headers: Mapping[str, str], size: int) -> Answer:
        start, body = time.monotonic(), bytearray()
        if proxy := self._proxy_for(url):
            # A proxy resolves for itself, and behind one there may be no name server to ask.
            with suppress(socket.gaierror):
                await self._guard.resolve(url.raw_host or "", url.port or 0)
        session = self._proxied if proxy else self._direct
        async with session.get(url, headers=headers, proxy=proxy, allow_redirects=False) as response:
            while (
                response.status < 300 and len(body) <= size and (chunk := await response.content.read(2**16))
            ):
                body += chunk
        return Answer(
            response.status, response.reason or "", response.headers, bytes(body), time.monotonic() - start
        )

    def _proxy_for(self, url: URL) -> str | None:
        proxy = self._proxies.get(url.scheme) or self._proxies.get("all")
        address = literal(url.raw_host or "")
        # A proxy's loopback is not ours.
        if not proxy or url.raw_host == "localhost" or (address and address.is_loopback):
            return None
        if proxy_bypass(url.host_port_subcomponent or ""):
            return None
        return _usable(proxy if "://" in proxy else f"http://{proxy}")


def _usable(proxy: str) -> str:
    """aiohttp would speak HTTP to a SOCKS proxy. The address may hold a password, so it is never shown."""
    try:
        web_url(proxy)
    except AddressError:
        raise AddressError(
            "The proxy in the environment is not an http or https address. "
            "SOCKS is not supported, and signs such as / and # in a password must be percent-encoded."
        ) from None
    return proxy


def _session(guard: Guard | None) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        # Requests to a host are seconds apart, so a kept connection would mostly be found dead.
        connector=aiohttp.TCPConnector(resolver=guard, limit=0, force_close=True, use_dns_cache=False),
        headers={"User-Agent": f"{AGENT}/{version('newshive')} (news monitor; obeys robots.txt)"},
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
        middlewares=(_only_once,),
        max_field_size=2**16,  # Some sites' Content-Security-Policy is longer than the default.
    )


async def _only_once(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp repeats a GET at once on these two errors, which would break the delay."""
    try:
        return await send(request)
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise aiohttp.ClientConnectionError(_reason(error)) from None


def _reason(error: aiohttp.ClientError) -> str:
    """aiohttp's own words for a failed connection are meant for programmers."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return f"its certificate was refused: {getattr(error.certificate_error, 'verify_message', error)}"
    if isinstance(error, aiohttp.ClientConnectorSSLError):
        return "no secure connection could be made; it may serve only http://"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "its name cannot be found"
    if isinstance(error, aiohttp.ClientConnectorError) and isinstance(error.os_error, ConnectionRefusedError):
        proxy = isinstance(error, aiohttp.ClientProxyConnectionError)
        return f"{'the proxy' if proxy else 'it'} refused the connection"
    return str(error)
