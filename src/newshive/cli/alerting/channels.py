"""The commands that say where alerts go."""

import sys
from pathlib import Path

import click

from newshive import Newshive
from newshive.cli import options
from newshive.cli.alerting.listing import print_listing
from newshive.cli.terminal import say


@click.command(short_help="Make an Apprise address a channel.")
@click.argument("name")
@click.argument("url", required=False)
@options.db
def connect(name: str, url: str | None, db: Path) -> None:
    """Make an Apprise address, such as ntfys://ntfy.sh/TOPIC, a channel called NAME.

    With no URL it is read from standard input, which keeps it out of the shell's history.
    """
    if url is None:
        url = (
            click.prompt("Address", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
        )
    with Newshive(db) as news:
        channel = news.alerts.connect(name, url)
    say(f"Connected {channel.name} ({channel.service}). Only you can read {db} now.")
    say(f"Next: newshive alerts test{options.db_option(db)}    Then: alerts add, follow", "dim")


@click.command()
@click.argument("channels", nargs=-1, metavar="[CHANNEL]...")
@options.db
def test(channels: tuple[str, ...], db: Path) -> None:
    """Send a test alert to these channels, or to all."""
    with Newshive(db, create=False) as news:
        tried = news.alerts.test(*channels)
    for alert in tried:
        outcome = "sent" if alert.sent else f"{alert.last_error}. Check its address, and connect it again"
        say(f"{alert.channel}: {outcome}.", "" if alert.sent else "red")
    if not all(alert.sent for alert in tried):
        raise SystemExit(1)


@click.command()
@options.as_json
@options.db
def channels(as_json: bool, db: Path) -> None:
    """List the channels and the health of each."""
    with Newshive(db, create=False) as news:
        print_listing(
            news.alerts.channels(), as_json, "No channels yet. Add one with `newshive alerts connect`."
        )


@click.command()
@click.argument("name")
@options.db
def disconnect(name: str, db: Path) -> None:
    """Forget a channel, with its address and alerts."""
    with Newshive(db, create=False) as news:
        news.alerts.disconnect(name)
    say(f"Disconnected {name}.")
