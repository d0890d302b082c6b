"""Where the server listens, and whether it asks for a token there."""

import re
import secrets
import socket
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address

from newshive.errors import InputError

HOST, PORT = "127.0.0.1", 8750
_TOKEN = re.compile(r"[\w.~-]{16,200}", re.ASCII)


@dataclass(frozen=True, slots=True)
class Listener:
    socket: socket.socket
    token: str | None = field(repr=False)

    @property
    def url(self) -> str:
        host, port = self.socket.getsockname()[:2]
        if ip_address(host).is_unspecified:
            host = socket.gethostname()
        return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def listen(host: str = HOST, port: int | None = None, token: str | None = None) -> Listener:
    """With no port, takes the usual one or else any that is free."""
    if token is not None and not _TOKEN.fullmatch(token):
        raise InputError("NEWSHIVE_TOKEN needs 16 to 200 letters, digits or - _ . ~ characters.")
    try:
        bound = _bound(host, port)
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"Cannot listen on {host}{'' if port is None else f', port {port}'}: {error}. "
            "Choose another --host or --port."
        ) from None
    return Listener(bound, token_for(bound.getsockname()[0], token))


def token_for(address: str, given: str | None) -> str | None:
    """Only loopback goes without one."""
    return given or (None if is_loopback(address) else secrets.token_urlsafe(24))


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _bound(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, PORT), family=family)
    return socket.create_server((host, port or 0), family=family)
