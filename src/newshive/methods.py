"""The ways to organise a stream, with their settings. A database records the one that it was made with."""

from dataclasses import dataclass
from typing import Any, ClassVar

from newshive.errors import InputError


@dataclass(frozen=True, slots=True)
class Adaptive:
    """The default: online stories and topics, with no fixed number of either and nothing to set."""

    name: ClassVar[str] = "adaptive"


Method = Adaptive
METHODS: dict[str, type[Method]] = {method.name: method for method in (Adaptive,)}


def method_named(name: str, **settings: Any) -> Method:
    if name not in METHODS:
        raise InputError(f"{name!r} is not a known method. Choose one of: {', '.join(METHODS)}.")
    return METHODS[name](**settings)
