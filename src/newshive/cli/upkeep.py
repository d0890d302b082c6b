"""The commands that look after a database: backup, prune and rebuild."""

from pathlib import Path
from typing import Any

import click

from newshive import Newshive
from newshive.cli import options, settings
from newshive.cli.terminal import say
from newshive.wording import counted


@click.command(short_help="Copy the database, even while it is in use.")
@click.argument("file", type=Path)
@options.db
def backup(file: Path, db: Path) -> None:
    """Copy the database to FILE, even while `watch` runs. The copy is a database like any other."""
    with Newshive(db, create=False) as news:
        news.backup(file)
    say(f"Copied {db} to {file}.")


@click.command(short_help="Drop the text of old articles.")
@click.option(
    "--older-than",
    required=True,
    metavar="WHEN",
    help="A date, or a span back from the end of the stream: 90d.",
)
@options.db
def prune(older_than: str, db: Path) -> None:
    """Drop the text of old articles for good. Their headlines, links, stories, counts and bursts stay."""
    with Newshive(db, create=False) as news:
        pruned = news.prune(older_than)
    dated = f" from before {pruned.before:%Y-%m-%d %H:%M} UTC" if pruned.before else ""
    say(f"Dropped the text of {counted(pruned.articles, 'article')}{dated}.")
    if pruned.shared:
        say(
            "Another newshive is adding, so the latest articles were spared and the file keeps its size, "
            "with room for new ones. To shrink it, prune again when that has stopped."
        )
    else:
        say(f"{db} is {pruned.freed / 1e6:,.1f} MB smaller.")


@click.command(short_help="Organise the stored articles again.")
@options.db
@click.option(
    "--mend-clock",
    is_flag=True,
    help="First move back the first-seen times that lie in the future, for good.",
)
@options.bursts_per_day
@settings.method
def rebuild(db: Path, mend_clock: bool, bursts_per_day: float | None, **given: Any) -> None:
    """Organise the stored articles again, by the same method or with --method by another.

    Stories, topics and bursts get new ids. Article keys, corrections, sources and rules stay, and no alert is
    sent. If it is stopped, nothing has changed.
    """
    from newshive.cli.progress import progress_bar

    with Newshive(db, bursts_per_day=bursts_per_day, create=False) as news:
        with progress_bar() as advance:
            news.rebuild(settings.chosen_method(given), mend_clock=mend_clock, on_progress=advance)
        stream = news.overview()
    say(f"Organised {counted(stream.articles, 'article')} again, by the {stream.method} method.")
    say(f"Next: newshive topics{options.db_option(db)}", "dim")
