"""An article as agents see it: the terms of its title, its first paragraph and its other paragraphs."""

import re
import sys
from functools import lru_cache
from typing import NamedTuple

from newshive.labels import telling_units
from newshive.script import bare_title
from newshive.swarm import nouns

_TEXT_LIMIT, _TITLE_LIMIT = 8000, 500
_SENTENCE_END = re.compile(r"(?<=[^\sA-Z.]{2}[.!?])\s+(?=[^a-z])|(?<=[。！？])")
_LEAST_LEAD = 80
"""In bytes. A shorter first paragraph is a byline or a date, and takes the next one in."""
_LONGEST_PHRASE = 3

Terms = tuple[str, ...]


class Reading(NamedTuple):
    """A part that the article lacks is empty."""

    title: Terms
    lead: Terms
    rest: tuple[Terms, ...]


def read(title: str, text: str) -> Reading:
    paragraphs = [line for line in text[:_TEXT_LIMIT].splitlines() if line.strip()]
    if len(paragraphs) == 1:
        paragraphs = _SENTENCE_END.split(paragraphs[0])
    while len(paragraphs) > 1 and len(paragraphs[0].encode()) < _LEAST_LEAD:
        paragraphs[:2] = [f"{paragraphs[0]}\n{paragraphs[1]}"]
    lead, *rest = [found for found in map(terms, paragraphs) if found] or [()]
    return Reading(terms(bare_title(title[:_TITLE_LIMIT])), lead, tuple(rest))


def terms(text: str) -> Terms:
    return tuple([_term(unit) for unit, _ in telling_units(text)])


@lru_cache(maxsize=1 << 17)
def _term(unit: str) -> str:
    return sys.intern(nouns.singular(unit))


def candidates(headline: str) -> list[str]:
    """The names and nouns of a title or a link's text. Only a common noun is spelt in lower case.

    >>> candidates("Planes grounded as storm nears Hong Kong")
    ['plane', 'storm', 'Hong', 'Kong', 'Hong Kong']
    """
    headline = headline[:_TITLE_LIMIT]
    units = list(telling_units(headline))
    capitals_tell = any(headline[start].islower() for _, (start, _) in units)
    found: list[str] = []
    run: list[str] = []
    last_end = 0
    for unit, (start, end) in units:
        written, term = headline[start:end], _term(unit)
        name = capitals_tell and start > 0 and written[0].isupper()
        if headline[last_end:start] != " ":
            run = []
        last_end = end
        if not (name or nouns.may_be_noun(term)) or terms(term) != (term,):
            run = []
            continue
        found.append(term if not name and nouns.is_common_noun(term) else written)
        run.append(written)
        found += (" ".join(run[-length:]) for length in range(2, min(len(run), _LONGEST_PHRASE) + 1))
    return found
