"""The command that scores a method against labels."""

from typing import Any

import click

import newshive
from newshive.cli import options, settings
from newshive.cli.terminal import console, print_json, report, say
from newshive.wording import counted


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--label", required=True, metavar="COLUMN", help="The column that names each article's true group."
)
@options.as_json
@options.layout
@settings.method
@click.option("--db", hidden=True)  # Every command accepts it, and this one needs none.
def evaluate(paths: tuple[str, ...], label: str, as_json: bool, **given: Any) -> None:
    """Score the stories and topics against your own labels.

    The method never sees the labels, and no database is read or changed.
    """
    from newshive.cli.progress import progress_bar

    with progress_bar() as advance:
        result = newshive.evaluate(
            paths,
            label,
            method=settings.chosen_method(given),
            layout=options.chosen_layout(given),
            on_problem=report,
            on_progress=advance,
        )
    say(f"Scored {counted(result.articles, 'article')} with the {result.method} method.")
    if result.unlabelled:
        say(f"{counted(result.unlabelled, 'row')} had no label: organised, but not scored.", "yellow")
    if result.duplicates:
        say(
            f"{counted(result.duplicates, 'row')} repeated an earlier one in every field: not scored.",
            "yellow",
        )
    if as_json:
        print_json(result)
    else:
        _draw(result)


def _draw(result: newshive.Evaluation) -> None:
    from rich.table import Column, Table

    columns = [
        {
            "B-cubed F1": f"{scores.bcubed.f1:.3f}",
            "  precision": f"{scores.bcubed.precision:.3f}",
            "  recall": f"{scores.bcubed.recall:.3f}",
            "pairwise F1": f"{scores.pairwise_f1:.3f}",
            "AMI": f"{scores.ami:.3f}",
            "purity": f"{scores.purity:.3f}",
            "groups found": f"{scores.found:,}",
            "  of them ungrouped articles": f"{scores.ungrouped:,}",
            "true groups": f"{scores.true:,}",
        }
        for scores in (result.stories, result.topics)
    ]
    headers = (Column(name, justify="right") for name in ("stories", "topics"))
    table = Table("", *headers, box=None, pad_edge=False, header_style="dim")
    for measure in columns[0]:
        table.add_row(measure, *(column[measure] for column in columns))
    console().print(table)
