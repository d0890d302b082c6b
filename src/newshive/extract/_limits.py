"""Markup that would take too long to parse, or too much memory, is refused before it is parsed."""

import re
from collections import Counter

from newshive.errors import ExtractError

MOST_TAGS, MOST_FEED_TAGS, MOST_XML_TAGS = 200_000, 500_000, 3_000_000
MOST_LINKS = MOST_ITEMS = 20_000
MOST_LISTED = 100_000
DEEPEST = 5000

# HTML needs no end tag for these, so they prove no nesting.
_SELF_ENDING = "area|base|br|col|d[dt]|embed|hr|img|input|li|link|meta|option|p|source|t[dhr]|track|wbr"
_TAG = re.compile(rf"<(/?)(?!(?:{_SELF_ENDING})[\s/>])([a-z][^\s<>/]*+)[^<>]*+(?<!/)>")


class ExcessError(ExtractError):
    """`excess` completes "the page is ..."."""

    def __init__(self, what: str, excess: str) -> None:
        super().__init__(f"The {what} is {excess}.")
        self.excess = excess


def over(most: int, things: str) -> str:
    return f"over the limit of {most:,} {things}"


def check_count(what: str, count: int, most: int, things: str) -> None:
    if count > most:
        raise ExcessError(what, over(most, things))


def check_markup(what: str, markup: str, most_tags: int = MOST_TAGS) -> None:
    check_count(what, tags := markup.count("<"), most_tags, "tags")
    # Parsing takes the square of the depth, which matters only among many tags.
    if tags <= 4 * DEEPEST:
        return
    opened: list[str] = []
    counts: Counter[str] = Counter()
    for ends, name in _TAG.findall(markup.lower()):
        if not ends:
            opened.append(name)
            counts[name] += 1
            check_count(what, len(opened), DEEPEST, "levels of nesting")
        elif before := counts[name]:
            while counts[name] == before:
                counts[opened.pop()] -= 1
