"""The options that choose a method and its settings."""

from contextlib import suppress
from dataclasses import fields
from typing import Annotated

from typer import BadParameter, Context, Option

from newshive.methods import METHODS, Containers, Method, option_for

MethodName = Annotated[
    str | None,
    Option(
        metavar="NAME", help=f"How the articles are organised: {', '.join(METHODS)}.  [default: adaptive]"
    ),
]


def _setting(name: str, metavar: str, what: str) -> object:
    return Option(metavar=metavar, help=f"For containers: {what}.  [default: {getattr(Containers(), name)}]")


Topics = Annotated[str | None, _setting("topics", "N|auto", "K, the number of topics")]
Stories = Annotated[str | None, _setting("stories", "N|auto", "k, the number of stories in a topic")]
GlobalDelta = Annotated[str | None, _setting("global_delta", "COSINE", "the least fit to a topic")]
LocalDelta = Annotated[str | None, _setting("local_delta", "COSINE", "the least fit to a story")]
GlobalSigma = Annotated[str | None, _setting("global_sigma", "N|SHARE", "the global container's size")]
LocalSigma = Annotated[str | None, _setting("local_sigma", "N|SHARE", "the size of a topic's container")]
Window = Annotated[str | None, _setting("window", "N", "W, the latest articles that are kept")]
Fuzzifier = Annotated[str | None, _setting("fuzzifier", "M", "m of fuzzy c-means")]


def chosen_method(context: Context) -> Method | str | None:
    """For a command that has `method` and a parameter named after each setting."""
    name: str | None = context.params["method"]
    texts = {field.name: context.params[field.name] for field in fields(Containers)}
    given = {setting: _value(text) for setting, text in texts.items() if text is not None}
    if not given:
        return name
    if name != Containers.name:
        raise BadParameter(
            f"only --method containers takes {', '.join(map(option_for, given))}. "
            "Choose that method, or leave its options out."
        )
    return Containers(**given)  # type: ignore[arg-type]  # It checks the values itself.


def _value(text: str) -> int | float | str:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text
