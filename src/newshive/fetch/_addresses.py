"""Which addresses may be contacted."""

import asyncio
import socket
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from newshive.errors import AddressError
from newshive.urls import without_password

_NAT64 = ip_network("64:ff9b::/96")


def web_url(address: str, base: URL | None = None) -> URL:
    try:
        url = base.join(URL(address)) if base else URL(address.strip())
        if url.scheme in ("http", "https") and url.raw_host and url.port:
            return url.with_fragment(None).with_user(None)
    except ValueError:
        pass
    raise AddressError(f"{without_password(address)[:200]!r} is not an http or https address.")


def literal(host: str) -> IPv4Address | IPv6Address | None:
    """The address that a host spells out, or the IPv4 address that it stands for."""
    try:
        address = ip_address(host)
    except ValueError:
        return None
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


class Guard(AbstractResolver):
    """Refuses private addresses. As aiohttp's resolver, it checks the very ones connected to."""

    def __init__(self) -> None:
        self._trusted: set[tuple[str | None, int | None]] = set()
        # The loop's own pool is so small that a few dead name servers would hold up every host.
        self._threads = ThreadPoolExecutor(64, "resolver")

    def trust_only(self, urls: Iterable[URL]) -> None:
        self._trusted = {(url.raw_host, url.port) for url in urls}

    def check_literal(self, url: URL) -> None:
        """aiohttp asks no resolver about a host that is an address already."""
        self._check(url.raw_host or "", url.port or 0, url.raw_host or "")

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        found = await asyncio.get_running_loop().run_in_executor(
            self._threads, socket.getaddrinfo, host, port, family, socket.SOCK_STREAM
        )
        results = []
        for kind, _, proto, _, (address, *_) in found:
            self._check(host, port, str(address))
            flags = socket.AI_NUMERICHOST | socket.AI_NUMERICSERV
            results.append(
                ResolveResult(
                    hostname=host, host=str(address), port=port, family=kind, proto=proto, flags=flags
                )
            )
        return results

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _check(self, host: str, port: int, spelled: str) -> None:
        address = literal(spelled)
        if address is None or (host, port) in self._trusted:
            return
        if not address.is_global or address.is_multicast or address.is_reserved:
            raise AddressError(
                f"{host}:{port} is at {address}, a private, loopback or link-local address. "
                "To follow such a site, type its address on the command line."
            )
