"""Prints rules, channels or alerts, and leaves Rich unimported for JSON."""

from typing import Any

from newshive import Listing
from newshive.cli.terminal import print_json, say


def print_listing(found: Listing[Any], as_json: bool, nothing: str) -> None:
    if as_json:
        print_json(list(found))
    elif found:
        from newshive.cli.alerting.tables import draw

        draw(found)
    else:
        say(nothing)
