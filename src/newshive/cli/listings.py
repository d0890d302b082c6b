"""The commands that list: topics, stories, bursts and search."""

from pathlib import Path
from typing import Any, get_args

import click

from newshive import Listing, Newshive
from newshive.cli import options
from newshive.cli.terminal import print_json, say
from newshive.period import RECENT
from newshive.records import Scope
from newshive.wording import LEARNING

_LIMIT = 20

_listing = options.together(
    options.filters,
    click.option(
        "--limit", type=click.IntRange(min=0), metavar="N", help=f"How many to list; by default {_LIMIT}."
    ),
    click.option(
        "--offset", type=click.IntRange(min=0), default=0, metavar="N", help="How many to pass over."
    ),
    click.option("--all", "all_", is_flag=True, help="List all, from the start of the stream."),
    options.as_json,
    options.db,
)
_muted = click.option("--muted", is_flag=True, help="Also what is muted.")


@click.command(short_help="List the leading topics.")
@_muted
@_listing
def topics(db: Path, as_json: bool, all_: bool, **filters: Any) -> None:
    """List the topics with the most independent reports in the stream's last 31 days."""
    with Newshive(db, create=False) as news:
        found = news.topics(**_bounded(filters, all_, RECENT))
        if _for_people(news, found, "topics", as_json, all_, filters):
            from newshive.cli import tables

            tables.heading("Topics", found)
            tables.topics((each, ()) for each in found)


@click.command(short_help="List the leading stories.")
@_muted
@_listing
def stories(db: Path, as_json: bool, all_: bool, **filters: Any) -> None:
    """List the stories with the most independent reports in the stream's last 31 days."""
    with Newshive(db, create=False) as news:
        found = news.stories(**_bounded(filters, all_, RECENT))
        if _for_people(news, found, "stories", as_json, all_, filters):
            from newshive.cli import tables

            tables.heading("Stories", found)
            tables.stories(found)


@click.command(short_help="List the latest bursts.")
@click.option(
    "--scope",
    type=click.Choice(get_args(Scope)),
    help="Only bursts against all news, or only those inside a topic.",
)
@click.option("--largest", is_flag=True, help="Order by their reports.")
@_muted
@_listing
def bursts(db: Path, as_json: bool, all_: bool, **filters: Any) -> None:
    """List the bursts of the stream's last 31 days, newest first."""
    with Newshive(db, create=False) as news:
        found = news.bursts(**_bounded(filters, all_, RECENT))
        if _for_people(news, found, "bursts", as_json, all_, filters):
            from newshive.cli import tables

            tables.heading("Bursts", found)
            tables.bursts(found)


# A word may begin with a minus, so this command has no short options.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", nargs=-1, required=True)
@_listing
def search(words: tuple[str, ...], db: Path, as_json: bool, all_: bool, **filters: Any) -> None:
    """Find articles by their words, newest first.

    All WORDS must occur. These work too: '"a phrase"', prefix*, -not, this OR that.
    """
    if unknown := [word for word in words if word.startswith("--")]:
        raise click.NoSuchOption(unknown[0])
    # The shell has taken the quotes off a phrase among other words. One argument is a whole query.
    phrases = [len(words) > 1 and " " in word and '"' not in word for word in words]
    query = " ".join(f'"{word}"' if phrase else word for word, phrase in zip(words, phrases, strict=True))
    with Newshive(db, create=False) as news:
        found = news.search(query, **_bounded(filters, all_, None))
        if _for_people(news, found, "articles", as_json, all_, filters):
            from newshive.cli import tables

            tables.articles(found, with_story=True)


def _bounded(filters: dict[str, Any], all_: bool, since: str | None) -> dict[str, Any]:
    usual = {} if all_ else {"since": since, "limit": _LIMIT}
    return filters | {name: value for name, value in usual.items() if filters[name] is None}


def _for_people(
    news: Newshive, found: Listing[Any], name: str, as_json: bool, all_: bool, filters: dict[str, Any]
) -> bool:
    """Deals with JSON and with an empty result, and says whether a table is still to be drawn."""
    if as_json:
        print_json(list(found))
    elif not found:
        stream, source = news.overview(as_of=filters["as_of"]), filters["source"]
        if source and not news.articles(source=source, limit=1):
            say(f"No article is from {source!r}. Give the outlet's whole name, as `show` prints it.")
        elif name == "bursts" and stream.last and stream.learning:
            say(LEARNING)
        elif stream.first and stream.last and name != "articles":
            narrowed = not (all_ or filters["since"]) and found.since and found.since > stream.first
            say(
                f"No {name} found{' in 31 days; --all looks further back' if narrowed else ''}. "
                f"The news runs {stream.first.date()} to {stream.last.date()}."
            )
        else:
            say(f"No {name} found.")
    return bool(found) and not as_json
