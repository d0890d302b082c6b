"""The commands that correct stories and topics, and list and undo the corrections."""

from pathlib import Path

import click

from newshive import Correction, Newshive
from newshive.cli import options
from newshive.cli.terminal import console, print_json, say
from newshive.wording import tamed

_outcome = options.together(options.as_json, options.db)


@click.command(short_help="Give a story or topic a name.")
@click.argument("id")
@click.argument("name", nargs=-1, required=True)
@_outcome
def rename(id: str, name: tuple[str, ...], as_json: bool, db: Path) -> None:
    """Give the story or topic ID a name, in place of its headline."""
    with Newshive(db, create=False) as news:
        _tell(news.corrections.rename(id, " ".join(name)), as_json, db)


@click.command(short_help="Make stories, or topics, one.")
@click.argument("ids", nargs=-1, required=True)
@click.argument("into")
@_outcome
def merge(ids: tuple[str, ...], into: str, as_json: bool, db: Path) -> None:
    """Make the stories or topics IDS part of INTO, with all that joins them later. INTO keeps its id."""
    with Newshive(db, create=False) as news:
        _tell(news.corrections.merge(ids, into), as_json, db)


@click.command(short_help="Move articles to another or a new story.")
@click.argument("keys", nargs=-1, required=True)
@click.option("--to", required=True, metavar="ID|new", help="A story, or `new` for one of their own.")
@_outcome
def move(keys: tuple[str, ...], to: str, as_json: bool, db: Path) -> None:
    """Move the articles with these KEYS, and their reprints, to another story."""
    with Newshive(db, create=False) as news:
        _tell(news.corrections.move(keys, None if to.lower() == "new" else to), as_json, db)


@click.command(short_help="Keep a story or topic out of sight.")
@click.argument("id")
@click.option("--off", is_flag=True, help="Bring it back.")
@_outcome
def mute(id: str, off: bool, as_json: bool, db: Path) -> None:
    """Keep a story or topic out of listings, briefs and alerts. Search and export still have it."""
    with Newshive(db, create=False) as news:
        _tell((news.corrections.unmute if off else news.corrections.mute)(id), as_json, db)


@click.command(short_help="Take back a correction.")
@click.argument("id", required=False)
@_outcome
def undo(id: str | None, as_json: bool, db: Path) -> None:
    """Take back the correction ID, such as c3, or else the latest."""
    with Newshive(db, create=False) as news:
        _tell(news.corrections.undo(id), as_json, db)


@click.command(short_help="List the corrections, and so what is muted.")
@click.option("--all", "all_", is_flag=True, help="Also those that were undone.")
@options.as_of
@_outcome
def corrections(all_: bool, as_of: str | None, as_json: bool, db: Path) -> None:
    """List the corrections in force, newest first, with the story or topic that each is now about."""
    with Newshive(db, create=False) as news:
        found = news.corrections.list(undone=all_, as_of=as_of)
    if as_json:
        print_json(list(found))
    elif found:
        from newshive.cli import tables

        tables.corrections(found)
    else:
        say("There are no corrections. See `newshive rename`, `merge`, `move` and `mute`.")


def _tell(made: Correction, as_json: bool, db: Path) -> None:
    if as_json:
        print_json(made)
    elif made.undone:
        console().print(tamed(f"Undid {made.id}: {made.description}."), soft_wrap=True)
    else:
        console().print(tamed(f"{made.id}: {made.description} ({made.subject})."), soft_wrap=True)
        say(f"To take it back: newshive undo {made.id}{options.db_option(db)}", "dim")
