"""One request, with what every route needs: the database, the reader's zone and a way to answer."""

import threading
from contextlib import suppress
from datetime import UTC, date, datetime, time, tzinfo
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import unquote, urlencode

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from newshive import ids
from newshive.api import Newshive
from newshive.dates import find_zone
from newshive.errors import InputError
from newshive.web.drawing import TEMPLATES

_YEAR = 365 * 86_400
_FOLDERS = {"article": "articles", "story": "stories", "topic": "topics", "burst": "bursts"}
_ONCE = "done", "mistyped", "ticked"
"""The parameters that tell how a form fared."""


class Readers(threading.local):
    """One `Newshive` for each thread, opened at its first use."""

    def __init__(self, db: Path) -> None:
        self._db = db

    @cached_property
    def news(self) -> Newshive:
        return _ClosedWithItsThread(self._db, create=False)


class _ClosedWithItsThread(Newshive):
    def __del__(self) -> None:
        with suppress(Exception):  # It may never have opened, or the interpreter may be ending.
            self.close()


class Visit:
    def __init__(self, request: Request) -> None:
        self.request = request

    @property
    def news(self) -> Newshive:
        """Not a dependency of its own, since FastAPI may run that on another thread than the route."""
        readers: Readers = self.request.app.state.readers
        return readers.news

    @cached_property
    def zone(self) -> tzinfo:
        with suppress(InputError):
            return find_zone(unquote(self.request.cookies.get("zone", "UTC")))
        return UTC

    def in_utc(self, typed: str | None, time_of_day: time = time.min) -> str | None:
        """A day or time in the reader's zone, as the API takes it. Anything else is left for it to judge."""
        if not typed:
            return None
        with suppress(ValueError, OverflowError):
            try:
                moment = datetime.combine(date.fromisoformat(typed), time_of_day)
            except ValueError:
                moment = datetime.fromisoformat(typed)
            return stamp(moment.replace(tzinfo=moment.tzinfo or self.zone))
        return typed

    @cached_property
    def as_of(self) -> str | None:
        return self.in_utc(self.request.query_params.get("as_of"), time.max)

    @cached_property
    def moment(self) -> datetime | None:
        """`as_of`, if it is a time and not a mark or a span."""
        with suppress(ValueError):
            if (moment := datetime.fromisoformat(self.as_of or "")).tzinfo:
                return moment
        return None

    def link(self, path: str, **query: object) -> str:
        """An address that stays at the moment that the reader has gone back to."""
        return address(path, **{"as_of": self.as_of} | query)

    def about(self, id: str) -> str:
        return self.link(path_of(id))

    def changed(self, **query: object) -> str:
        """This page's address with other parameters."""
        kept = {name: value for name, value in self.request.query_params.items() if name not in _ONCE}
        return address(self.request.url.path, **kept | {"as_of": self.as_of} | query)

    def recall(self, name: str) -> str:
        return self.request.cookies.get(f"{name}-{self.request.app.state.name}", "")

    def remember(self, response: Response, name: str, value: str) -> None:
        response.set_cookie(f"{name}-{self.request.app.state.name}", value, _YEAR, httponly=True)

    def page(self, template: str, status: int = 200, **context: Any) -> HTMLResponse:
        html = TEMPLATES.get_template(f"{template}.html").render(context, visit=self)
        return HTMLResponse(html.encode(errors="replace"), status)


Visiting = Annotated[Visit, Depends()]


def address(path: str, /, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "", [])}
    return f"{path}?{urlencode(given, doseq=True, safe=':')}" if given else path


def path_of(id: str) -> str:
    kind, number = ids.parse(id)
    return f"/{_FOLDERS[kind]}/{kind[0]}{number}"


def see(path: str, /, **query: object) -> RedirectResponse:
    """The answer to a form, so that reloading does not send it again."""
    return RedirectResponse(address(path, **query), 303)


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
