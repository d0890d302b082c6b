"""Pages, feeds and loopback servers for the tests of collection."""

import asyncio
import functools
import inspect
import os
import runpy
import time
from contextlib import asynccontextmanager
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

PARAGRAPHS = (
    "The harbour bridge reopened on Monday after eleven months of repairs, the city's engineers said.",
    "Traffic was light in the first hours, and the ferries that had replaced it ran almost empty.",
    "The work cost twice what was planned, because the cables proved to be in a worse state than thought.",
)
BODY = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)


def page(body=BODY, head="", title="Harbour bridge reopens", around=""):
    return (
        f'<!doctype html><html lang="en-GB"><head><title>{title} | The Courier</title>{head}</head><body>'
        f'<nav><a href="/sport">Sport</a></nav><article><h1>{title}</h1>{body}</article>{around}'
    )


def rss(*items):
    entries = "".join(f"<item>{item}</item>" for item in items)
    return f'<rss version="2.0"><channel><title>The Courier</title>{entries}</channel></rss>'


def item(link, title, date=None, summary=""):
    dated = f"<pubDate>{formatdate(date) if isinstance(date, int) else date}</pubDate>" if date else ""
    return f"<title>{title}</title><link>{link}</link><description>{summary}</description>{dated}"


def sitemap(url):
    return (
        '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:n="urn:news" xmlns:i="urn:image">'
        f"<url><loc>{url}</loc><lastmod>2024-03-05</lastmod><n:news><n:title>Bridge reopens</n:title>"
        "<n:publication_date>2024-03-04T12:00:00+01:00</n:publication_date></n:news>"
        "<i:image><i:loc>https://img.example/1.jpg</i:loc><i:title>A photo</i:title></i:image></url></urlset>"
    )


def data_folder():
    if not (folder := os.environ.get("NEWSHIVE_DATA")):
        pytest.skip("NEWSHIVE_DATA does not name the folder of evaluation data")
    return Path(folder)


def benchmark(name):
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).parent.parent / "benchmarks" / f"{name}.py")))


def in_loop(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(asyncio.wait_for(test(*args, **kwargs), 60))

    return run


def answer(status, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda request: web.Response(status=status, headers=headers)


@asynccontextmanager
async def site(routes, ssl=None):
    """Serve text, bytes or handlers by path, and log each request."""
    log, closing = [], asyncio.Event()

    async def handle(request):
        log.append(SimpleNamespace(at=time.monotonic(), path=request.path, headers=request.headers))
        route = routes.get(request.path, answer(404))
        response = route(request) if callable(route) else web.Response(body=route)
        return await response if inspect.iscoroutine(response) else response

    async def stall():
        await closing.wait()
        return web.Response(status=500)

    server = RawTestServer(handle, host="127.0.0.1")
    await server.start_server(ssl=ssl)
    try:
        url = f"{server.scheme}://127.0.0.1:{server.port}"
        yield SimpleNamespace(url=url, port=server.port, log=log, routes=routes, stall=stall)
    finally:
        closing.set()
        await server.close()


def until(condition):
    deadline = time.monotonic() + 120  # The first use compiles.
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def paths(server):
    return [request.path for request in server.log]
