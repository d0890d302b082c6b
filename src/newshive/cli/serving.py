"""The command that serves the dashboard, and the options with which others do."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from newshive import Newshive
from newshive.cli import options
from newshive.cli.signals import stopping
from newshive.cli.terminal import say
from newshive.web.listener import HOST, PORT, Listener, listen

address_options = options.together(
    click.option(
        "--port",
        type=click.IntRange(0, 65_535),
        metavar="N",
        help=f"The dashboard's port. By default {PORT}, or any that is free.",
    ),
    click.option(
        "--host",
        metavar="ADDRESS",
        help=f"Where it listens; by default {HOST}. Beyond loopback it asks for a token: NEWSHIVE_TOKEN, "
        "or one that it prints.",
    ),
)


@click.command(short_help="Serve the dashboard and the HTTP API.")
@address_options
@options.db
def serve(port: int | None, host: str | None, db: Path) -> None:
    """Serve the dashboard, the JSON API and the feeds until Ctrl-C.

    It shows what other commands add to the database meanwhile. To poll the sources too, use `watch`.
    """
    listener = listening(host, port)
    Newshive(db).close()
    until_stopped(db, listener)


def listening(host: str | None, port: int | None) -> Listener:
    return listen(host or HOST, port, os.environ.get("NEWSHIVE_TOKEN") or None)


def _announce(listener: Listener) -> None:
    # A token that the user chose stays out of the logs.
    made_up = listener.token and not os.environ.get("NEWSHIVE_TOKEN")
    say(f"Dashboard: {listener.url}{f'?token={listener.token}' if made_up else ''}", "bold")


def until_stopped(db: Path, listener: Listener) -> None:
    from newshive.web.server import serving

    with stopping() as stop, serving(db, listener):
        _announce(listener)
        say("Ctrl-C stops.", "dim")
        while not stop.wait(0.5):  # On Windows, a signal does not end a wait.
            pass


@contextmanager
def in_background(db: Path, host: str | None, port: int | None) -> Iterator[None]:
    from newshive.web.server import serving_apart

    listener = listening(host, port)
    _announce(listener)
    with serving_apart(db, listener):
        yield
