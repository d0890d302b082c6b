"""The command that writes records out."""

import io
import sys
from pathlib import Path
from typing import Any, get_args

import click

from newshive import InputError, Newshive
from newshive.cli import options
from newshive.exporter import Exportable
from newshive.formats import Format
from newshive.swarming import Membership
from newshive.wording import tamed


@click.command(short_help="Write articles, groups, bursts or the graph to a file.")
@click.argument("what", type=click.Choice(get_args(Exportable)))
@click.option(
    "--format",
    type=click.Choice(get_args(Format)),
    help="By default the output's ending decides, or else jsonl.",
)
@click.option("--output", "-o", type=Path, metavar="FILE", help="By default, standard output.")
@click.option(
    "--membership",
    type=click.Choice(get_args(Membership)),
    default="degree",
    show_default=True,
    help="For the graph: how surely an article belongs to its story.",
)
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=0,
    metavar="SHARE",
    help="For the graph: leave out articles whose membership is below this.",
)
@options.filters
@options.db
def export(what: Exportable, format: Format | None, output: Path | None, db: Path, **filters: Any) -> None:
    """Write all articles, stories, topics, bursts or daily counts as JSON Lines, CSV or Parquet.

    The graph of articles and story words is written as GraphML.
    """
    output = None if output == Path("-") else output
    screen = io.BytesIO() if output is None and sys.stdout.isatty() else None
    if screen and format == "parquet":
        raise InputError("Parquet is not text. Name a file with -o.")
    with Newshive(db, create=False) as news:
        news.export(what, output or screen or sys.stdout.buffer, format, **filters)
    if screen:
        sys.stdout.write(tamed(screen.getvalue().decode()))
    sys.stdout.flush()
