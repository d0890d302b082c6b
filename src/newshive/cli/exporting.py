"""The command that writes records out."""

import io
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from newshive import InputError, Newshive
from newshive.api import Exportable
from newshive.cli.options import DEFAULT_DB, Db, InTopic, Since, Source, Until
from newshive.cli.terminal import tamed
from newshive.export import Format


def export(
    what: Annotated[Exportable, Argument()],
    format: Annotated[
        Format | None, Option(help="By default the output's ending decides, or else jsonl.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="By default, standard output.")
    ] = None,
    since: Since = None,
    until: Until = None,
    topic: InTopic = None,
    source: Source = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Write all articles, stories, topics or bursts as JSON Lines, CSV or Parquet."""
    output = None if output == Path("-") else output
    screen = io.BytesIO() if output is None and sys.stdout.isatty() else None
    if screen and format == "parquet":
        raise InputError("Parquet is not text. Name a file with -o.")
    with Newshive(db, create=False) as news:
        news.export(
            what,
            output or screen or sys.stdout.buffer,
            format,
            since=since,
            until=until,
            topic=topic,
            source=source,
        )
    if screen:
        sys.stdout.write(tamed(screen.getvalue().decode()))
    sys.stdout.flush()
