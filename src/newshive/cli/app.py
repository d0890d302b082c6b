"""The program: its commands, and what becomes of errors."""

import logging
import os
import sys
from typing import Annotated

import typer

from newshive.cli import adding, evaluating, exporting, listings, showing, sources, watching
from newshive.cli.terminal import say
from newshive.errors import NewshiveError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (adding.demo, adding.run, listings.topics, listings.stories, listings.bursts, showing.show):
    app.command()(command)
# A search word may begin with a minus.
app.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})(
    listings.search
)
app.command()(exporting.export)
for following in (sources.add, sources.remove, sources.sources, watching.watch):
    app.command()(following)
app.command()(evaluating.evaluate)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"newshive {version('newshive')}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Group news into stories and topics as it arrives, and flag bursts. Start with `newshive demo`."""


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def main() -> None:
    logger = logging.getLogger("newshive")
    logger.setLevel(logging.INFO)
    logger.addHandler(_Notices())
    try:
        app(prog_name="newshive")
    except (NewshiveError, OSError) as error:
        say(f"Error: {error}", "red")
        sys.exit(1)
    except Exception as error:
        if os.environ.get("NEWSHIVE_DEBUG"):
            raise
        say(f"Error: {error!r}. This is a fault in newshive; set NEWSHIVE_DEBUG=1 to see where.", "red")
        sys.exit(1)
