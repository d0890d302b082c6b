"""The one place that uses Apprise. Nothing that it says leaves here, since it may quote a secret."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat, OverflowMode

from newshive.errors import InputError

_LIBRARIES = ("apprise", "urllib3", "requests", "requests_oauthlib", "oauthlib")
_STATUS = re.compile(r"error=([1-5][0-9]{2})\b")
_heard: ContextVar[list[str] | None] = ContextVar("heard", default=None)


def service_of(url: str) -> str:
    """The name of the service that the address is for."""
    with _hushed():
        if (service := _service(url)) is not None:
            return str(service.service_name)
    raise InputError(
        "Apprise cannot use that address, which is not shown since it may hold a secret. Write it like "
        "ntfys://ntfy.sh/TOPIC, mailtos://USER:PASSWORD@HOST?to=YOU, slack://A/B/C or jsons://HOST/PATH."
    )


def send(url: str, title: str, body: str) -> str | None:
    """Returns why it failed, if it did."""
    with _hushed() as heard:
        if (service := _service(url)) is None:
            return "Apprise can no longer use its address"
        with Apprise(service).notify(body, title, body_format=NotifyFormat.TEXT) as result:
            if result:
                return None
    said = " ".join(heard)
    if status := _STATUS.search(said):
        return f"HTTP {status[1]}"
    return "no connection, no answer or login refused" if "connection" in said.lower() else "not accepted"


def _service(url: str) -> NotifyBase | None:
    # With no time limit of its own, Apprise keeps off its shared pool, which dead endpoints could fill.
    asset = AppriseAsset(async_mode=False, service_timeout=0, interpret_emojis=False)
    asset.app_id = asset.app_desc = "newshive"
    try:
        service = Apprise.instantiate(url, asset)
    except ValueError:
        return None
    if service is not None and service.overflow_mode == OverflowMode.UPSTREAM:
        service.overflow_mode = OverflowMode.SPLIT  # A message over the limit would be refused for ever.
    return service


@contextmanager
def _hushed() -> Iterator[list[str]]:
    """Takes this thread's log records. Even urllib3's name the path, which is a webhook's secret."""
    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] in _LIBRARIES:
            logging.getLogger(name).addFilter(_passes)
    heard: list[str] = []
    token = _heard.set(heard)
    try:
        yield heard
    finally:
        _heard.reset(token)


def _passes(record: logging.LogRecord) -> bool:
    if (heard := _heard.get()) is not None and record.levelno >= logging.WARNING:
        heard.append(record.getMessage())
    return heard is None
