"""The options that several commands share."""

import shlex
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

from newshive import Layout
from newshive.following import DELAY
from newshive.raised import PER_DAY

DEFAULT_DB = Path("newshive.db")

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

_COLUMNS = {"title": "title", "text": "text", "date": "date", "url": "link", "source": "outlet", "id": "id"}


class InOrderOfUse(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def together(*options: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def database(default: Path) -> Decorator:
    return click.option(
        "--db",
        type=Path,
        default=default,
        show_default=True,
        metavar="PATH",
        help="The database.",
    )


db = database(DEFAULT_DB)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
delay = click.option(
    "--delay",
    type=click.FloatRange(0, 86_400),
    default=DELAY,
    show_default=True,
    metavar="S",
    help="The least seconds between requests to one host.",
)
bursts_per_day = click.option(
    "--bursts-per-day",
    type=float,
    metavar="N",
    help=f"About how many bursts you want a day, at most. It is kept, and starts as {PER_DAY:g}.",
)
as_of = click.option(
    "--as-of", metavar="WHEN", help="The news as it was known at this time, or once this article had arrived."
)
filters = together(
    click.option(
        "--since",
        metavar="WHEN",
        help="A date, a time in UTC, or a span back from the end of the stream: 90m, 24h, 7d, 2w.",
    ),
    click.option("--until", metavar="WHEN", help="The last day or time, written as for --since."),
    click.option("--topic", metavar="ID", help="Only this topic."),
    click.option("--source", metavar="NAME", help="Only this outlet's articles."),
    as_of,
)
layout = together(
    *(
        click.option(
            f"--{role}-column", metavar="NAME", help=f"The column with the {what}, if its name is unusual."
        )
        for role, what in _COLUMNS.items()
    ),
    click.option(
        "--timezone",
        default="UTC",
        show_default=True,
        metavar="ZONE",
        help="The zone of dates that carry none, such as Europe/Berlin.",
    ),
    click.option("--day-first/--month-first", default=None, help="How to read a date such as 03/04/2024."),
)


def chosen_layout(given: dict[str, Any]) -> Layout:
    columns = {"published" if role == "date" else role: given[f"{role}_column"] for role in _COLUMNS}
    return Layout(**columns, timezone=given["timezone"], day_first=given["day_first"])


def db_option(db: Path) -> str:
    """What a suggested command needs to find this database."""
    return "" if db == DEFAULT_DB else f" --db {shlex.quote(str(db))}"
