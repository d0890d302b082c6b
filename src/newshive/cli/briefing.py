"""The command that gives the brief."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from newshive import Brief, InputError, Newshive
from newshive.cli import options
from newshive.cli.terminal import console, print_json, say
from newshive.replacing import replacing
from newshive.wording import tamed

_ENDINGS = {".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html"}


@click.command(short_help="Tell what is bursting, what is new and what grew.")
@click.option(
    "--since",
    default="24h",
    show_default=True,
    metavar="WHEN",
    help="A date, a time in UTC, a span back from the end of the stream, or the last article seen.",
)
@click.option(
    "--topic", "topics", multiple=True, metavar="ID", help="Also look inside this topic. May be repeated."
)
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=6,
    show_default=True,
    metavar="N",
    help="Stories in a section.",
)
@click.option(
    "--format",
    type=click.Choice(["markdown", "html"]),
    help="By default the output's ending decides, or else it is drawn for the terminal.",
)
@click.option("--output", "-o", type=Path, metavar="FILE", help="By default, standard output.")
@click.option(
    "--timezone", default="UTC", show_default=True, metavar="ZONE", help="In which times are shown."
)
@options.as_of
@options.as_json
@options.db
def brief(
    format: str | None, output: Path | None, timezone: str, as_json: bool, db: Path, **terms: Any
) -> None:
    """Tell what is bursting, what is new and what grew, and what happened in the topics that you follow."""
    output = None if output == Path("-") else output
    if as_json and (format or output):
        raise click.UsageError("--json prints to standard output, and takes no --format or --output.")
    if output and not (format := format or _ENDINGS.get(output.suffix.lower())):
        raise InputError(f"The format of {output} is not clear. End it in .md or .html, or give --format.")
    with Newshive(db, create=False) as news:
        if output and output.exists() and output.samefile(db):
            raise InputError(f"{output} is the database itself. Write the brief to another file.")
        found = news.brief(**terms)
    if as_json:
        print_json(found)
    elif not format:
        _draw(found, timezone)
    else:
        document = (found.to_html if format == "html" else found.to_markdown)(timezone).encode()
        with replacing(output) if output else nullcontext(sys.stdout.buffer) as out:
            out.write(document)
        if output:
            say(f"Wrote {output}.")


def _draw(found: Brief, timezone: str) -> None:
    from rich.padding import Padding
    from rich.style import Style
    from rich.text import Text

    from newshive.briefing.phrasing import NOTHING, Phrasing, credit, quoted
    from newshive.cli.tables import heading, sparkline

    def line(*parts: tuple[str, str | Style], indent: int = 2) -> None:
        text = Text.assemble(*((tamed(words).replace("\n", " "), style) for words, style in parts))
        console().print(Padding.indent(text, indent), width=min(console().width, 110))

    words = Phrasing(timezone)
    line(("News brief  ", "bold"), (words.period(found), "dim"), indent=0)
    for section in found.sections:
        heading(tamed(f"Following: {section.title}" if section.kind == "followed" else section.title))
        for item in section.items:
            console().print()
            line((f"{item.story.id}  ", "cyan"), (item.story.title, "bold"), indent=0)
            if item.burst:
                line((words.burst(item), "red"))
            for sentence in quoted(item):
                source = Style(dim=True, link=sentence.article.link)
                line((f"{sentence.text} ", ""), (f"({credit(sentence.article)})", source))
            curve = sparkline(item.story.activity) if item.story.reports > 2 else ""
            line((f"{curve} ".lstrip(), "yellow"), (words.facts(item, section), "dim"))
            if item.link:  # Unwrapped, so that it can be copied.
                console().print(f"  {item.link}", style="dim", soft_wrap=True)
        if not section.items:
            line((NOTHING, "dim"))
    if not found.sections:
        line((NOTHING, ""), indent=0)
