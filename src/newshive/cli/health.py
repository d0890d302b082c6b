"""Draws the sources' health."""

from collections.abc import Sequence

from rich.table import Column, Table
from rich.text import Text

from newshive import Source
from newshive.cli.tables import when
from newshive.cli.terminal import console, say
from newshive.wording import counted, tamed

_STYLES = {"new": "dim", "ok": "green", "failing": "red"}


def draw_health(found: Sequence[Source]) -> None:
    table = Table(
        Column("id", style="cyan", justify="right", no_wrap=True),
        Column("source", overflow="fold"),
        Column("status", no_wrap=True),
        Column("items a day", justify="right", no_wrap=True),
        Column("last success", no_wrap=True),
        box=None,
        pad_edge=False,
        header_style="dim",
    )
    # The failing come last, where a long list leaves them on the screen.
    for source in sorted(found, key=lambda source: source.status == "failing"):
        rate = "" if source.items_a_day is None else f"{source.items_a_day:,g}"
        status = Text(source.status, _STYLES[source.status])
        table.add_row(str(source.id), _about(source), status, rate, when(source.last_success))
    console().print(table)
    if failing := sum(source.status == "failing" for source in found):
        say(f"Failing: {failing:,} of {counted(len(found), 'source')}.", "red")


def _about(source: Source) -> Text:
    notes = [source.url, source.kind, "" if source.pages else "no pages", source.timezone.removeprefix("UTC")]
    about = Text(tamed(f"{source.title[:80]}  ") if source.title else "")
    about.append(tamed("  ".join(filter(None, notes))), "dim" if source.title else "")
    if source.last_error:
        error = f"\nlast error, {when(source.last_failure)}: {source.last_error}"
        about.append(tamed(error), "red" if source.failures else "dim")
    return about
