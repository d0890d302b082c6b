"""What WordNet says of a word, from the table that scripts/nouns.py derives.

A line holds a common noun with its synonyms, hypernyms and hyponyms, or else a word that is seldom a noun.
"""

import gzip
import re
from functools import cache
from pathlib import Path

TABLE = Path(__file__).with_name("nouns.tsv.gz")

_WEIGHTS = (0.8, 0.6, 0.4)
"""Of a synonym, a hypernym and a hyponym (section 3.3)."""
_PLURAL = re.compile(r"(?<=\w\w)ies$|(?<=ss|sh|ch)es$|(?<=\w\w[^sui])s$")
_VERB_ENDING = re.compile(r"(?:ed|ing|es)$")


def singular(word: str) -> str:
    if word[-1] != "s" or word in _table():
        return word
    return _PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", word)


def is_common_noun(word: str) -> bool:
    return bool(_table().get(word))


def may_be_noun(word: str) -> bool:
    """A word that WordNet lacks is taken for a name, or for a noun of another language."""
    table = _table()
    if word in table:
        return bool(table[word])
    stem = _VERB_ENDING.sub("", word)
    return stem == word or not (stem in table or f"{stem}e" in table)


def relatives(word: str) -> dict[str, float]:
    """What each related noun counts for."""
    groups = list(zip(_table().get(word, "").split("\t"), _WEIGHTS, strict=False))
    return {other: weight for group, weight in reversed(groups) for other in group.split()}


@cache
def _table() -> dict[str, str]:
    lines = gzip.decompress(TABLE.read_bytes()).decode().split("\n")
    return dict(line.partition("\t")[::2] for line in lines)
