"""Time `watch --once` on 1,000 local feeds, a tenth of them slow or failing: python benchmarks/watch_feeds.py

Each of the 100 hosts is a port on loopback. Five are broken as a whole, and 50 others have one bad feed.
"""

import asyncio
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from email.utils import formatdate
from functools import partial
from pathlib import Path

from aiohttp import web

from newshive import Newshive

HOSTS, FEEDS, ITEMS = 100, 10, 20
BROKEN_HOSTS = ("stalls", "stalls", "hangs up", "500", "429")
BAD_FEEDS = ("stalls", "takes 5 s", "500", "404", "not a feed") * 10


class Sites:
    def __init__(self) -> None:
        self.broken = False
        self.answers: Counter[str] = Counter()
        self._born = time.time()

    async def answer(self, host: int, request: web.BaseRequest) -> web.Response:
        if not request.path[1:].isdecimal():
            return web.Response(status=404)
        feed = int(request.path[1:])
        fault = self._fault(host, feed) if self.broken else ""
        # Half the hosts offer no validators, and so send each feed whole each time.
        headers = {"ETag": '"1"'} if host % 2 else {}
        unchanged = "If-None-Match" in request.headers
        self.answers[fault or ("304" if unchanged else "200")] += 1
        await asyncio.sleep({"stalls": 3600, "takes 5 s": 5}.get(fault, 0))
        if fault == "hangs up" and request.transport:
            request.transport.abort()
        if fault.isdecimal():
            return web.Response(status=int(fault), headers={"Retry-After": "600"})
        if fault == "not a feed":
            return web.Response(text="<html>Under maintenance</html>")
        if unchanged:
            return web.Response(status=304, headers=headers)
        return web.Response(text=self._feed(host, feed), headers=headers)

    def _fault(self, host: int, feed: int) -> str:
        if host < len(BROKEN_HOSTS):
            return BROKEN_HOSTS[host]
        at = host - len(BROKEN_HOSTS)
        return BAD_FEEDS[at] if at < len(BAD_FEEDS) and feed == host % FEEDS else ""

    def _feed(self, host: int, feed: int) -> str:
        items = "".join(
            f"<item><title>Report h{host} f{feed} n{n}</title><link>/{feed}/{n}</link>"
            f"<description>{f'Word{host}x{feed}x{n} of the day. ' * 12}</description>"
            f"<pubDate>{formatdate(self._born - 3600 * n)}</pubDate></item>"
            for n in range(ITEMS)
        )
        return f'<rss version="2.0"><channel><title>Feed {host}.{feed}</title>{items}</channel></rss>'


def timed_round(name: str, db: Path) -> None:
    command = [sys.executable, "-m", "newshive", "watch", "--once", "--delay", "0", "--db", str(db)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as watch:
        said = [line for line in watch.stderr or () if line.startswith(("Done", "Error"))]
        usage = os.wait4(watch.pid, 0)[2]
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    cpu = usage.ru_utime + usage.ru_stime
    print(
        f"{name}: {time.perf_counter() - start:.1f} s, {cpu:.1f} s of CPU, {megabytes:.0f} MB. {said[0]}",
        end="",
    )


def add(db: Path, urls: list[str]) -> None:
    with Newshive(db) as news:
        print(f"{len(news.add_sources(*urls, pages=False, delay=0).added)} feeds added")


async def main(db: Path) -> None:
    sites, urls = Sites(), []
    for host in range(HOSTS):
        listener = socket.create_server(("127.0.0.1", 0))
        runner = web.ServerRunner(web.Server(partial(sites.answer, host), access_log=None))
        await runner.setup()
        await web.SockSite(runner, listener).start()
        urls += [f"http://127.0.0.1:{listener.getsockname()[1]}/{feed}" for feed in range(FEEDS)]
    await asyncio.to_thread(add, db, urls)
    for name in ("first round, all well", "unchanged round, all well", "unchanged round, a tenth bad"):
        sites.broken, sites.answers = name.endswith("bad"), Counter()
        await asyncio.to_thread(timed_round, name, db)
        print(f"  answers: {dict(sites.answers)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder, "news.db")))
