"""The options that choose a method and its settings."""

from contextlib import suppress
from typing import Any

import click

from newshive.cli.options import Decorator, together
from newshive.methods import METHODS, Containers, Hive, Method, method_named, option_for

_CONTAINERS = {
    "topics": ("N|auto", "K, the number of topics"),
    "stories": ("N|auto", "k, the number of stories in a topic"),
    "global_delta": ("COSINE", "the least fit to a topic"),
    "local_delta": ("COSINE", "the least fit to a story"),
    "global_sigma": ("N|SHARE", "the global container's size"),
    "local_sigma": ("N|SHARE", "the size of a topic's container"),
    "window": ("N", "W, the latest articles that are kept"),
    "fuzzifier": ("M", "m of fuzzy c-means"),
}
_HIVE = {
    "agents": ("N", "the number of agents"),
    "turns": ("N|auto", "the turns that they take"),
    "mdt": ("TURNS", "the maximum dancing time"),
    "ot": ("TURNS", "the observation time"),
    "bisb": ("PERCENT", "the agents that begin by foraging"),
    "alpha": ("R", "the relevance above which articles are linked"),
    "communities": ("louvain|leiden", "how stories are found"),
    "resolution": ("R", "higher for smaller stories"),
    "seed": ("N", "the seed of all chance"),
}
_SETTINGS: dict[type[Method], dict[str, tuple[str, str]]] = {Containers: _CONTAINERS, Hive: _HIVE}


def of(kind: type[Method], without: str = "") -> Decorator:
    return together(
        *(
            click.option(
                option_for(name),
                metavar=form,
                help=f"For {kind.name}: {what}; by default {getattr(kind(), name)}.",
            )
            for name, (form, what) in _SETTINGS[kind].items()
            if name != without
        )
    )


method = together(
    click.option("--method", metavar="|".join(METHODS), help="By default the one in use, or else adaptive."),
    *map(of, _SETTINGS),
)


def chosen_method(options: dict[str, Any]) -> Method | str | None:
    chosen: Method | str | None = options["method"]
    for kind, settings in _SETTINGS.items():
        given = {name: _value(options[name]) for name in settings if options.get(name) is not None}
        if given and options["method"] != kind.name:
            raise click.UsageError(
                f"only --method {kind.name} takes {', '.join(map(option_for, given))}. "
                "Choose that method, or leave its options out."
            )
        if given:
            chosen = method_named(kind.name, **given)
    return chosen


def _value(text: str) -> int | float | str:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text
