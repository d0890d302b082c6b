"""The true group that a labelled row names."""

import orjson

from newshive.read._columns import find_roles
from newshive.read._values import Fields
from newshive.rows import Layout


def label_of(extra: Fields, layout: Layout) -> str | None:
    """From a row's other fields. It is text, so that 7 in one file and "7" in another are one group."""
    if (column := find_roles(extra, layout).get("label")) is None:
        return None
    label = extra[column]
    return (
        label.strip() if isinstance(label, str) else orjson.dumps(label, option=orjson.OPT_SORT_KEYS).decode()
    )
