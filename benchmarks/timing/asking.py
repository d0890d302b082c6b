"""Every question and chore, through the command line, Python and HTTP."""

import io
import json
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import NamedTuple

from newshive import Newshive, Rule
from timing import inputs
from timing.bench import NEWSHIVE, Bench, apart, measure, table, timed

_STORES = [("adaptive", 200_000), ("adaptive", 2000), ("containers", 2000), ("hive", 2000)]


class Feature(NamedTuple):
    name: str
    command: str | None
    call: Callable[[Newshive], object] | None
    path: str | None = None
    body: dict | None = None
    repeats: int = 3


def _features(news: Newshive, folder: Path) -> list[Feature]:
    stories, topic = news.stories(since=None), news.topics(since=None)[0].id
    story, key = stories[0].id, f"a{news.overview().articles // 2}"

    def export(what: str, format: str) -> Feature:
        command = f"export {what} -o {folder / 'exported'} --format {format}"
        path = {"articles": "/api/articles?since=all&format=csv", "counts": "/api/counts?since=all"}.get(what)
        path = path if format == "csv" else None
        return Feature(
            f"Export of {what}, {format}",
            command,
            lambda n: n.export(what, io.BytesIO(), format),
            path,
            repeats=1,
        )

    def mute(news: Newshive) -> None:
        news.corrections.undo(news.corrections.mute(story).id)

    moved = [one.key for one in news.articles(story=story) if not one.reprint_of]
    name = {"id": story, "name": "Renamed"}
    return [
        Feature("Help", "--help", None, "/api/openapi.json"),
        Feature("Topics", "topics", Newshive.topics, "/api/topics"),
        Feature("Stories", "stories", Newshive.stories, "/api/stories"),
        Feature(
            "Stories of all time",
            "stories --since 9999d",
            lambda n: n.stories(since=None),
            "/api/stories?since=all",
        ),
        Feature(
            "Stories as they were",
            f"stories --as-of {key}",
            lambda n: n.stories(as_of=key),
            f"/api/stories?as_of={key}",
        ),
        Feature("Bursts", "bursts", Newshive.bursts, "/api/bursts"),
        Feature("Brief", "brief", Newshive.brief, "/api/brief"),
        Feature("Growth", None, lambda n: n.growth("24h"), "/api/growth?since=24h"),
        Feature(
            "A story", f"show {story}", lambda n: n.story_profile(story), f"/api/stories/{story}/profile"
        ),
        Feature("A topic", f"show {topic}", lambda n: n.topic_profile(topic), f"/api/topics/{topic}/profile"),
        Feature("An article", f"show {key}", lambda n: n.explain(key), f"/api/articles/{key}/explanation"),
        Feature("Search", "search bank", lambda n: n.search("bank"), "/api/search?q=bank"),
        Feature("The hive's graph", None, Newshive.hive, "/api/hive"),
        Feature("Backtest", "alerts backtest", lambda n: n.alerts.backtest(Rule()), "/api/backtest"),
        Feature("Dashboard, front page", None, None, "/"),
        Feature("Dashboard, a story", None, None, f"/stories/{story}"),
        Feature("Dashboard, a topic", None, None, f"/topics/{topic}"),
        Feature("Atom feed", None, None, "/feeds/stories.atom"),
        export("articles", "csv"),
        export("articles", "jsonl"),
        export("articles", "parquet"),
        export("counts", "csv"),
        Feature(
            "Rename",
            f"rename {story} Renamed",
            lambda n: n.corrections.rename(**name),
            "/api/corrections/rename",
            name,
        ),
        Feature(
            "Move",
            f"move {moved[0]} --to new",
            lambda n: n.corrections.move(moved[1]),
            "/api/corrections/move",
            {"articles": [moved[2]]},
            repeats=1,
        ),
        Feature("Mute and undo", None, mute),
        Feature("Backup", f"backup {folder / 'copy.db'}", lambda n: n.backup(folder / "copy.db"), repeats=1),
        Feature("Rebuild", "rebuild", None, repeats=1),
        Feature("Prune", "prune --older-than 1d", None, repeats=1),
    ]


def asking(bench: Bench) -> None:
    """Milliseconds, on headlines. A command is a whole process, Python opens the file, a server stays up."""
    for method, count in _STORES:
        db, file = bench.new_db(), bench.scratch / "some.jsonl"
        inputs.write_lines(file, inputs.rows_of(bench.stream("headlines"), count))
        measure(*NEWSHIVE, "run", file, "--method", method, "--db", db)
        apart(_ask, db, f"`{method}`, {count:,} articles")


def _ask(db: Path, heading: str) -> None:
    def rows() -> Iterator[tuple[str, ...]]:
        yield "The first search, which indexes", indexing, "", ""
        for feature in _features(news, db.parent):
            yield (
                feature.name,
                _milliseconds(feature.repeats, command, feature.command) if feature.command else "",
                _milliseconds(feature.repeats, call, feature.call) if feature.call else "",
                _milliseconds(feature.repeats, _request, server, feature) if feature.path else "",
            )

    def command(words: str) -> None:
        measure(*NEWSHIVE, *words.split(), NEWSHIVE_DB=db)

    def call(question: Callable[[Newshive], object]) -> None:
        with Newshive(db) as fresh:  # An open one would remember the answer.
            question(fresh)

    indexing = _milliseconds(1, command, "search bank")
    with Newshive(db) as news, _serving(db) as server:
        table((heading, "Command", "Python", "HTTP"), rows())


def _milliseconds(repeats: int, call: Callable[..., object], *arguments: object) -> str:
    return f"{1000 * median(timed(call, *arguments) for _ in range(repeats)):,.0f}"


@contextmanager
def _serving(db: Path) -> Iterator[int]:
    command = [*NEWSHIVE, "serve", "--port", "0", "--db", db]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = server.stderr.readline()
            if not (port := re.search(r"127\.0\.0\.1:(\d+)", said)):
                raise RuntimeError(f"`serve` said: {said}")
            yield int(port[1])
        finally:
            server.kill()


def _request(port: int, feature: Feature) -> None:
    connection, body = HTTPConnection("127.0.0.1", port), feature.body and json.dumps(feature.body)
    connection.request("POST" if body else "GET", feature.path, body, {"Content-Type": "application/json"})
    answer = connection.getresponse()
    content = answer.read()
    connection.close()
    if answer.status >= 300:
        raise RuntimeError(f"{feature.path} answered {answer.status}: {content[:300]!r}")
