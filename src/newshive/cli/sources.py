"""The commands that say what is followed: add, remove and sources."""

import sys
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from newshive import Newshive, Source
from newshive.cli.options import DEFAULT_DB, Db, Delay, Json, db_option
from newshive.cli.terminal import counted, print_json, say
from newshive.following import DELAY

_NAMED = 20


def add(
    addresses: Annotated[
        list[str] | None, Argument(metavar="URL|FILE.opml...", help="Sites, feeds, sitemaps or OPML files.")
    ] = None,
    starter: Annotated[
        bool, Option("--starter", help="Add a short list of well-known public feeds.")
    ] = False,
    timezone: Annotated[
        str | None, Option(metavar="ZONE", help="The zone of their dates that carry none.  [default: UTC]")
    ] = None,
    pages: Annotated[
        bool | None, Option("--pages/--no-pages", help="Fetch each new item's page.  [default: pages]")
    ] = None,
    delay: Delay = DELAY,
    db: Db = DEFAULT_DB,
) -> None:
    """Follow news sites. Their feeds and sitemaps are found for you.

    Add a source again to change its time zone or whether its pages are fetched.
    """
    if not addresses and not starter:
        raise BadParameter("Give a site's address or an OPML file, or try --starter.")
    if delay and any("://" in address for address in addresses or ()):
        say(f"Looking for feeds and sitemaps, with {delay:g} s between requests to a site.", "dim")
    with Newshive(db) as news:
        done = news.add_sources(
            *addresses or (), starter=starter, timezone=timezone, pages=pages, delay=delay
        )
    _tell("Added", done.added)
    _tell("Already following" if timezone is None and pages is None else "Updated", done.known)
    for failure in done.failures:
        say(f"Could not add {failure.address}: {failure.message} Check the address, or try later.", "red")
    if done.added:
        say(f"Next: newshive watch{db_option(db)}", "dim")
    if done.failures:
        raise Exit(1)


def remove(
    source: Annotated[str, Argument(help="A source's id or address, or a site for all of its sources.")],
    db: Db = DEFAULT_DB,
) -> None:
    """Stop following a source. Its articles stay."""
    with Newshive(db, create=False) as news:
        _tell("Removed", news.remove_sources(source))


def sources(
    opml: Annotated[bool, Option("--opml", help="Print the feeds as OPML, for a feed reader.")] = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """List the sources and the health of each."""
    if opml and as_json:
        raise BadParameter("Choose one of --opml and --json.")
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
