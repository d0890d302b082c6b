"""Invented papers on loopback, for the trials of running unattended. They borrow the tests' parts."""

import sys
from datetime import datetime
from pathlib import Path

from aiohttp import web

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

import web_support
from alert_support import keys
from conftest import NEWSHIVE, invented_stream, outcome, write_lines

__all__ = ["NEWSHIVE", "Paper", "invented_stream", "outcome", "time_of", "write_lines"]


def time_of(row: dict) -> int:
    return int(datetime.fromisoformat(row["published"]).timestamp())


class Paper:
    """A front page, a feed with validators, a page for each article, and a webhook for alerts."""

    def __init__(self) -> None:
        self.articles: list[tuple[str, int]] = []
        self.alerted: list[str] = []
        self.listed = range(0)
        self.fault = ""

    def site(self):
        return web_support.site(self)

    def get(self, path: str, missing):
        """The handler for a path, as `web_support.site` asks for it."""
        name = path[1:]
        if name == "robots.txt":
            return missing
        if self.fault:
            return self._fail
        if name.isdecimal():
            title = self.articles[int(name)][0]
            words = title.split()
            body = "".join(f"<p>{' '.join((words[n:] + words[:n]) * 3)}.</p>" for n in range(4))
            return web_support.page(body, title=title)
        return {"": self._front, "feed": self._feed, "hook": self._hook}.get(name, missing)

    def _fail(self, request: web.BaseRequest) -> web.Response:
        if self.fault == "hangs up" and request.transport:
            request.transport.abort()
        return web.Response(status=500)

    def _front(self, request: web.BaseRequest) -> web.Response:
        links = "".join(f'<li><a href="/{n}">{self.articles[n][0]}</a></li>' for n in self.listed)
        return web.Response(text=f"<title>News</title><ul>{links}</ul>", content_type="text/html")

    def _feed(self, request: web.BaseRequest) -> web.Response:
        headers = {"ETag": f'"{self.listed.stop}"'}
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return web.Response(status=304, headers=headers)
        items = (web_support.item(f"/{n}", *self.articles[n]) for n in self.listed)
        return web.Response(text=web_support.rss(*items), headers=headers)

    async def _hook(self, request: web.BaseRequest) -> web.Response:
        self.alerted += keys([await request.json()])
        return web.Response()
