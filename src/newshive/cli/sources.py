"""The commands that say what is followed: add, remove and sources."""

import re
import sys
from pathlib import Path

import click

from newshive import Newshive, Source
from newshive.cli import options
from newshive.cli.terminal import print_json, say
from newshive.wording import counted

_NAMED = 20
_PASSWORD = re.compile(r"://[^/@]*:[^/]*@")


@click.command()
@click.argument("addresses", nargs=-1, metavar="URL|FILE.opml...")
@click.option("--starter", is_flag=True, help="Add a short list of well-known public feeds.")
@click.option("--timezone", metavar="ZONE", help="The zone of their dates that carry none; by default UTC.")
@click.option(
    "--pages/--no-pages", default=None, help="Whether each new item's page is fetched; by default it is."
)
@options.delay
@options.db
def add(
    addresses: tuple[str, ...],
    starter: bool,
    timezone: str | None,
    pages: bool | None,
    delay: float,
    db: Path,
) -> None:
    """Follow news sites. Their feeds and sitemaps are found for you.

    Add a source again to change its time zone or whether its pages are fetched.
    """
    if not addresses and not starter:
        raise click.UsageError("Give a site's address or an OPML file, or try --starter.")
    if any(_PASSWORD.search(address) for address in addresses):
        say("Passwords in addresses are neither sent nor stored.", "yellow")
    if delay and any("://" in address for address in addresses):
        say(f"Looking for feeds and sitemaps, with {delay:g} s between requests to a site.", "dim")
    with Newshive(db) as news:
        done = news.add_sources(*addresses, starter=starter, timezone=timezone, pages=pages, delay=delay)
    _tell("Added", done.added)
    _tell("Already following" if timezone is None and pages is None else "Updated", done.known)
    for failure in done.failures:
        say(f"Could not add {failure.address}: {failure.message} Check the address, or try later.", "red")
    if done.added:
        say(f"Next: newshive watch{options.db_option(db)}", "dim")
    if done.failures:
        raise SystemExit(1)


@click.command()
@click.argument("source")
@options.db
def remove(source: str, db: Path) -> None:
    """Stop following a source. Its articles stay.

    SOURCE is its id or address, or a site for all of that site's sources.
    """
    with Newshive(db, create=False) as news:
        _tell("Removed", news.remove_sources(source))


@click.command()
@click.option("--opml", is_flag=True, help="Print the feeds as OPML, for a feed reader.")
@options.as_json
@options.db
def sources(opml: bool, as_json: bool, db: Path) -> None:
    """List the sources and the health of each."""
    if opml and as_json:
        raise click.UsageError("Choose one of --opml and --json.")
    with Newshive(db, create=False) as news:
        found = news.sources()
        if opml:
            sys.stdout.buffer.write(news.sources_as_opml())
            if others := sum(source.kind != "feed" for source in found):
                say(f"OPML holds only feeds, so it lacks {counted(others, 'source')}. --json has all.")
        elif as_json:
            print_json(list(found))
        elif found:
            from newshive.cli.health import draw_health

            draw_health(found)
        else:
            say("No sources yet. Add some with `newshive add URL` or `newshive add --starter`.")


def _tell(verb: str, found: list[Source]) -> None:
    if len(found) > _NAMED:
        say(f"{verb} {counted(len(found), 'source')}.")
        return
    for source in found:
        title = f" ({source.title[:80]})" if source.title else ""
        say(f"{verb} {source.kind} {source.id}: {source.url}{title}")
