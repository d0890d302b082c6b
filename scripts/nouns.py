"""Derives the hive's table of nouns from WordNet 3.0, which Debian's wordnet-base installs.

uv run python scripts/nouns.py [/usr/share/wordnet]
"""

import gzip
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from newshive.swarm.nouns import TABLE

_OTHER_PARTS = ("verb", "adj", "adv")
_HYPERNYM, _HYPONYM = "@", "~"
_NOUN_KEY = "1"


def main(folder: Path) -> None:
    synsets = {fields[0]: fields for fields in _lines(folder / "data.noun")}
    # An index lists a word's senses from the most frequent on. The rarer ones would add mostly noise.
    first_senses = {fields[0]: synsets[fields[-int(fields[2])]] for fields in _lines(folder / "index.noun")}
    others = {
        fields[0]
        for part in _OTHER_PARTS
        for name in (f"index.{part}", f"{part}.exc")
        for fields in _lines(folder / name)
    }
    uses: defaultdict[str, Counter[bool]] = defaultdict(Counter)
    for key, _, count in _lines(folder / "cntlist.rev"):
        word, _, sense = key.partition("%")
        uses[word][sense[0] == _NOUN_KEY] += int(count)

    lines = []
    for word in sorted(filter(str.isalpha, first_senses.keys() | others)):
        sense = first_senses.get(word)
        # Headlines are rich in nouns, so a word counts as one unless its other uses are three times as many.
        if sense is None or uses[word][False] > 3 * uses[word][True] + 3:
            lines.append(word)
        elif word in _words(sense):
            pointed = [_pointed(sense, symbol, synsets) for symbol in (_HYPERNYM, _HYPONYM)]
            groups = (
                dict.fromkeys(one for one in group if one != word) for group in (_words(sense), *pointed)
            )
            lines.append("\t".join([word, *map(" ".join, groups)]))
    TABLE.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
    print(f"{len(lines):,} words, {sum(chr(9) in line for line in lines):,} of them common nouns")


def _lines(path: Path) -> Iterator[list[str]]:
    """The licence at the head of each file is indented."""
    return (line.partition("|")[0].split() for line in path.read_text().splitlines() if line[0] != " ")


def _words(synset: list[str]) -> list[str]:
    """Without names and compounds."""
    spelt = synset[4 : 4 + 2 * int(synset[3], 16) : 2]
    return [word for word in spelt if word.isalpha() and word.islower()]


def _pointed(synset: list[str], symbol: str, synsets: dict[str, list[str]]) -> list[str]:
    pointers = synset[5 + 2 * int(synset[3], 16) :]
    targets = zip(pointers[::4], pointers[1::4], strict=True)
    return [word for kind, offset in targets if kind == symbol for word in _words(synsets[offset])]


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/wordnet"))
