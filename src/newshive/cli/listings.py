"""The commands that list: topics, stories, bursts and search."""

from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from newshive import Listing, Newshive
from newshive.cli.options import DEFAULT_DB, All, Db, InTopic, Json, Limit, Since, Source, Until
from newshive.cli.terminal import print_json, say
from newshive.period import RECENT
from newshive.records import Scope

_LIMIT = 20


def topics(
    since: Since = None,
    until: Until = None,
    topic: InTopic = None,
    source: Source = None,
    limit: Limit = None,
    all_: All = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """List the topics with the most independent reports in the stream's last 31 days."""
    with Newshive(db, create=False) as news:
        found = news.topics(until=until, topic=topic, source=source, **_bounds(since, limit, all_))
    if _for_people(found, "topics", as_json, all_):
        from newshive.cli import tables

        tables.heading("Topics", found)
        tables.topics((each, ()) for each in found)


def stories(
    since: Since = None,
    until: Until = None,
    topic: InTopic = None,
    source: Source = None,
    limit: Limit = None,
    all_: All = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """List the stories with the most independent reports in the stream's last 31 days."""
    with Newshive(db, create=False) as news:
        found = news.stories(until=until, topic=topic, source=source, **_bounds(since, limit, all_))
    if _for_people(found, "stories", as_json, all_):
        from newshive.cli import tables

        tables.heading("Stories", found)
        tables.stories(found)


def bursts(
    since: Since = None,
    until: Until = None,
    topic: InTopic = None,
    source: Source = None,
    scope: Annotated[
        Scope | None, Option(help="Only bursts against all news, or only those inside a topic.")
    ] = None,
    largest: Annotated[bool, Option("--largest", help="Order by the coverage that followed.")] = False,
    limit: Limit = None,
    all_: All = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """List the bursts of the stream's last 31 days, newest first."""
    with Newshive(db, create=False) as news:
        found = news.bursts(
            until=until,
            topic=topic,
            source=source,
            scope=scope,
            largest=largest,
            **_bounds(since, limit, all_),
        )
        if _for_people(found, "bursts", as_json, all_):
            from newshive.cli import tables

            tables.heading("Bursts", found)
            tables.bursts(news, found)


def search(
    words: Annotated[
        list[str], Argument(help='All must occur. Also: "a phrase", prefix*, -not, this OR that.')
    ],
    since: Since = None,
    until: Until = None,
    topic: InTopic = None,
    source: Source = None,
    limit: Annotated[int | None, Option(min=0, metavar="N", help="How many to list.  [default: 20]")] = None,
    all_: All = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Find articles by their words, newest first."""
    if unknown := [word for word in words if word.startswith("--")]:
        raise BadParameter(f"No such option: {unknown[0]}")
    # The shell has taken the quotes off a phrase that stands among other words.
    query = " ".join(
        f'"{word}"' if " " in word and '"' not in word and len(words) > 1 else word for word in words
    )
    with Newshive(db, create=False) as news:
        found = news.search(
            query,
            since=since,
            until=until,
            topic=topic,
            source=source,
            limit=_bounds(since, limit, all_)["limit"],
        )
    if _for_people(found, "articles", as_json, True):
        from newshive.cli import tables

        tables.articles(found, with_story=True)


def _bounds(since: str | None, limit: int | None, all_: bool) -> dict[str, Any]:
    return {
        "since": since or (None if all_ else RECENT),
        "limit": _LIMIT if limit is None and not all_ else limit,
    }


def _for_people(found: Listing[Any], name: str, as_json: bool, everywhere: bool) -> bool:
    """Deals with JSON and with an empty result, and says whether a table is still to be drawn."""
    if as_json:
        print_json(list(found))
    elif not found:
        say(f"No {name} found." + ("" if everywhere else " --all looks at the whole stream."))
    return bool(found) and not as_json
