"""The command that writes records out."""

import io
import sys
from pathlib import Path
from typing import Any, get_args

import click

from newshive import InputError, Newshive
from newshive.api import Exportable
from newshive.cli import options
from newshive.export import Format
from newshive.wording import tamed


@click.command(short_help="Write articles, stories, topics or bursts to a file.")
@click.argument("what", type=click.Choice(get_args(Exportable)))
@click.option(
    "--format",
    type=click.Choice(get_args(Format)),
    help="By default the output's ending decides, or else jsonl.",
)
@click.option("--output", "-o", type=Path, metavar="FILE", help="By default, standard output.")
@options.filters
@options.db
def export(what: Exportable, format: Format | None, output: Path | None, db: Path, **filters: Any) -> None:
    """Write all articles, stories, topics or bursts as JSON Lines, CSV or Parquet."""
    output = None if output == Path("-") else output
    screen = io.BytesIO() if output is None and sys.stdout.isatty() else None
    if screen and format == "parquet":
        raise InputError("Parquet is not text. Name a file with -o.")
    with Newshive(db, create=False) as news:
        news.export(what, output or screen or sys.stdout.buffer, format, **filters)
    if screen:
        sys.stdout.write(tamed(screen.getvalue().decode()))
    sys.stdout.flush()
