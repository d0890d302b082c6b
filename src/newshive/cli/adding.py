"""The commands that add articles: run and demo."""

import sys
import time
from pathlib import Path
from typing import Any

import click

from newshive import Added, Newshive
from newshive.cli import options, serving, settings
from newshive.cli.front_page import front_page
from newshive.cli.terminal import report, say
from newshive.wording import counted


@click.command(short_help="Try newshive on a week of invented news, with no network.")
@serving.address_options
@options.database(Path("newshive-demo.db"))
def demo(port: int | None, host: str | None, db: Path) -> None:
    """Try newshive on a week of invented news, with no network.

    In a terminal, or with --port or --host, it then serves the dashboard until Ctrl-C.
    """
    from newshive import demo

    listener = serving.listening(host, port) if sys.stdout.isatty() or port is not None or host else None
    say("Every place, person, outlet and event in this sample is fictional.")
    say("Polling a week of it from the feeds of a newsroom on this machine.", "dim")
    started = time.perf_counter()
    with Newshive(db) as news:
        _conclude(news, demo.load(news), db, started)
    if listener:
        serving.until_stopped(db, listener)


@click.command(short_help="Add articles from files, and show what they hold.")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@options.db
@click.option(
    "--cluster",
    metavar="ADDRESS",
    help="Read and extract on this Dask scheduler's workers, or with `local` on a worker for each core.",
)
@options.bursts_per_day
@options.layout
@settings.method
def run(
    paths: tuple[str, ...], db: Path, cluster: str | None, bursts_per_day: float | None, **given: Any
) -> None:
    """Add articles from files, and show the topics, stories and bursts.

    Each PATH is a file, a folder, a glob, a URL, or - for standard input. JSON Lines, JSON, CSV, TSV,
    Parquet, xlsx, WARC, saved pages and saved feeds are read, gzipped or not. Rows that are stored already
    are passed over.
    """
    from newshive.cli.progress import progress_bar

    started = time.perf_counter()
    with Newshive(db, method=settings.chosen_method(given), bursts_per_day=bursts_per_day) as news:
        try:
            with progress_bar() as advance:
                added = news.add_files(
                    *paths,
                    layout=options.chosen_layout(given),
                    cluster=cluster,
                    on_problem=report,
                    on_progress=advance,
                )
        except KeyboardInterrupt:
            stored = news.overview().articles
            rest = f"{db} holds {counted(stored, 'article')}, and the same command will add the rest."
            say(f"Stopped. {rest if stored else 'Nothing was stored yet.'}")
            raise SystemExit(1) from None
        _conclude(news, added, db, started)


def _conclude(news: Newshive, added: Added, db: Path, started: float) -> None:
    skipped = sum(problem.skipped for problem in added.problems)
    notes = [
        added.reprints and counted(added.reprints, "reprint"),
        added.bursts and counted(len(added.bursts), "burst"),
        added.duplicates and f"{counted(added.duplicates, 'row')} stored already",
        skipped and f"{counted(skipped, 'row')} skipped",
    ]
    detail = ", ".join(note for note in notes if isinstance(note, str))
    say(
        f"Added {counted(added.articles, 'article')} to {db} in {time.perf_counter() - started:.1f} s"
        + (f" ({detail})." if detail else ".")
    )
    if skipped and not added.articles + added.duplicates:
        raise SystemExit(1)
    if added.read_otherwise:
        say(
            f"With these options, {counted(added.read_otherwise, 'row')} would have another date or title "
            "than was stored. Stored articles never change: run into a new --db to use these options.",
            "yellow",
        )
    if added.late:
        say(
            f"{counted(added.late, 'article')} dated before the stream's end cannot raise bursts. "
            "To find bursts in older news, run it first, or all files in one call."
        )
    front_page(news, db)
