"""The options that choose a method and its settings."""

from contextlib import suppress
from typing import Any

import click

from newshive.cli.options import together
from newshive.methods import METHODS, Containers, Method, option_for

_SETTINGS = {
    "topics": ("N|auto", "K, the number of topics"),
    "stories": ("N|auto", "k, the number of stories in a topic"),
    "global_delta": ("COSINE", "the least fit to a topic"),
    "local_delta": ("COSINE", "the least fit to a story"),
    "global_sigma": ("N|SHARE", "the global container's size"),
    "local_sigma": ("N|SHARE", "the size of a topic's container"),
    "window": ("N", "W, the latest articles that are kept"),
    "fuzzifier": ("M", "m of fuzzy c-means"),
}

method = together(
    click.option(
        "--method", metavar="|".join(METHODS), help="How a new database is organised; by default adaptive."
    ),
    *(
        click.option(
            option_for(name),
            metavar=form,
            help=f"For containers: {what}; by default {getattr(Containers(), name)}.",
        )
        for name, (form, what) in _SETTINGS.items()
    ),
)


def chosen_method(options: dict[str, Any]) -> Method | str | None:
    name: str | None = options["method"]
    given = {setting: _value(options[setting]) for setting in _SETTINGS if options[setting] is not None}
    if not given:
        return name
    if name != Containers.name:
        raise click.UsageError(
            f"only --method containers takes {', '.join(map(option_for, given))}. "
            "Choose that method, or leave its options out."
        )
    return Containers(**given)  # type: ignore[arg-type]  # It checks the values itself.


def _value(text: str) -> int | float | str:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text
