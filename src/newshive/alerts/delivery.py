"""The one place that uses Apprise. Nothing that it says leaves here, since it may quote a secret."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat, OverflowMode
from apprise.conversion import convert_between

from newshive.alerts.bundling import Failure
from newshive.errors import InputError

_LIBRARIES = ("apprise", "urllib3", "requests", "requests_oauthlib", "oauthlib")
_STATUS = re.compile(r"error=([1-5][0-9]{2})\b")
_CHANNEL_FAULTS = (401, 404, 408, 410, 429, 502, 503, 504)
"""Any other status may be about the message: a firewall answers 403 to a word, and a script 500."""
_FILL = 0.9
"""Of a service's limit. The rest is for the markup that Apprise adds."""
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


class Line:
    """To one address. Messages on the same line keep to their service's pace."""

    def __init__(self, url: str) -> None:
        with _hushed():
            self._service = _service(url)

    def fits(self, title: str, body: str) -> bool:
        """Whether the service takes it as one message."""
        if self._service is None or self._service.body_maxlen <= 0:
            return True
        with _hushed():
            form = self._service.resolve_format(NotifyFormat.TEXT)
            text = convert_between(NotifyFormat.TEXT, form, f"{title}\n{body}")  # type: ignore[no-untyped-call]
        return bool(len(text.encode()) <= _FILL * self._service.body_maxlen)

    def send(self, title: str, body: str) -> Failure | None:
        if self._service is None:
            return Failure("Apprise can no longer use its address")
        with (
            _hushed() as heard,
            Apprise(self._service).notify(body, title, body_format=NotifyFormat.TEXT) as result,
        ):
            if result:
                return None
        said = " ".join(heard)
        if status := _STATUS.search(said):
            return Failure(f"HTTP {status[1]}", refusal=int(status[1]) not in _CHANNEL_FAULTS)
        if "connection" in said.lower():
            return Failure("no connection, no answer or login refused")
        return Failure("not accepted", refusal=True)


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
