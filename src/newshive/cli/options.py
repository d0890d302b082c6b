"""The options that several commands share."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from newshive import Layout

DEFAULT_DB = Path("newshive.db")

Db = Annotated[Path, Option("--db", envvar="NEWSHIVE_DB", metavar="PATH", help="The database.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Since = Annotated[
    str | None,
    Option(
        metavar="WHEN",
        help="A date, a time in UTC, or a span back from the end of the stream: 90m, 24h, 7d, 2w.",
    ),
]
Until = Annotated[str | None, Option(metavar="WHEN", help="The last day or time, written as for --since.")]
InTopic = Annotated[str | None, Option("--topic", metavar="ID", help="Only this topic.")]
Source = Annotated[str | None, Option(metavar="NAME", help="Only this outlet's articles.")]
Limit = Annotated[
    int | None, Option("--limit", "-n", min=0, metavar="N", help="How many to list.  [default: 20]")
]
All = Annotated[bool, Option("--all", help="List all, from the start of the stream.")]
Delay = Annotated[float, Option(min=0, metavar="S", help="The least seconds between requests to one host.")]


def db_option(db: Path) -> str:
    """What a suggested command needs to find this database."""
    return "" if db == DEFAULT_DB else f" --db {shlex.quote(str(db))}"


def _column(what: str) -> object:
    return Option(metavar="NAME", help=f"The column with the {what}, if its name is unusual.")


TitleColumn = Annotated[str | None, _column("title")]
TextColumn = Annotated[str | None, _column("text")]
DateColumn = Annotated[str | None, _column("date")]
UrlColumn = Annotated[str | None, _column("link")]
SourceColumn = Annotated[str | None, _column("outlet")]
IdColumn = Annotated[str | None, _column("id")]
Timezone = Annotated[
    str, Option(metavar="ZONE", help="The zone of dates that carry none, such as Europe/Berlin.")
]
DayFirst = Annotated[
    bool | None, Option("--day-first/--month-first", help="How to read a date such as 03/04/2024.")
]


def chosen_layout(context: Context) -> Layout:
    """For a command that has all the options above, from the columns on."""
    given = context.params
    columns = {role: given[f"{role}_column"] for role in ("id", "url", "source", "title", "text")}
    return Layout(
        **columns, published=given["date_column"], timezone=given["timezone"], day_first=given["day_first"]
    )
