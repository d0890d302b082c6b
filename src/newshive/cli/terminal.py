"""Output for people and for programs. Text from articles is never read as markup or as a control code."""

import sys
from functools import cache
from typing import TYPE_CHECKING

from newshive.formats import to_json
from newshive.rows import Problem
from newshive.wording import tamed

if TYPE_CHECKING:
    from rich.console import Console

_PIPED_WIDTH = 140


@cache
def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    if reconfigure := getattr(stream, "reconfigure", None):
        reconfigure(errors="replace")
    return Console(
        stderr=stderr,
        markup=False,
        emoji=False,
        highlight=False,
        width=None if stream.isatty() else _PIPED_WIDTH,
    )


def say(message: str, style: str = "") -> None:
    """Tell the user something that is not a result."""
    console(stderr=True).print(tamed(message), style=style, soft_wrap=True)


def print_json(value: object) -> None:
    sys.stdout.buffer.write(to_json(value) + b"\n")
    sys.stdout.flush()


def report(problem: Problem) -> None:
    say(f"{'Skipped' if problem.skipped else 'Kept'} {problem}", "yellow")
