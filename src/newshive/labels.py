"""Story words and representative headlines, drawn from a group's own headlines when it is listed."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

from newshive.script import UNSPACED

_PUNCTUATION = r"!-/:-@\[-`{-\xbf\u060c\u061b\u061f\u0964\u2000-\u206f\u3000-\u3004\u3008-\u303f\u30fb\uff01-\uff0f\uff1a-\uff20"
_LETTER = rf"[^\x00-\x20{_PUNCTUATION}{UNSPACED}]"
# A unit is a word or, where the script has no spaces, any two neighbouring characters.
_UNIT = re.compile(rf"((?:{_LETTER}|(?<=\w)[.&](?=[A-Z0-9])|(?<=\d),(?=\d))+)|(?=([{UNSPACED}]{{2}}))")
_NEXT = re.compile(r"(?: of| fo)? \w[\w.&]*(?<!\.)|-\w+|\w")
"""What may lengthen a phrase. It reads both ways, for "Bank of Japan" from either end."""
_LITTLE_WORDS = frozenset(
    """about after against ahead all also amid an and are as at be been before being but by can could did do does
    down for from had has have he her his how if in into is it its last may more most new no not of off on one or
    our out over said say says sees set she should since so some than that the their there they this to two under up
    was we were what when where which while who why will with would you your""".split()  # noqa: SIM905
)
_PHRASE_SHARE = 0.6
_ROOT = 5
_WORDS = 5


class Labeller:
    def __init__(self, background: Sequence[str]) -> None:
        """`background` is a sample of all the news, which tells what is common."""
        self._size = len(background)
        self._counts = Counter(chain.from_iterable(map(units, background)))

    def label(
        self, headlines: Sequence[str], among: Collection[str] | None = None
    ) -> tuple[str, tuple[str, ...]]:
        """The most representative headline and the story words, which must grow from units `among` those given."""
        spans = [units(headline) for headline in headlines]
        counts = Counter(chain.from_iterable(spans))
        scores = {
            unit: count * math.log((self._size + 2) / (self._counts[unit] + 1))
            for unit, count in counts.items()
            if among is None or unit in among
        }
        words: list[str] = []
        taken: set[str] = set()
        for unit in sorted(scores, key=scores.__getitem__, reverse=True):
            # What only one headline of several says does not stand for the group.
            if len(words) == _WORDS or (words and counts[unit] == 1 < len(headlines) - 1):
                break
            if unit[:_ROOT].rstrip("s") not in taken:
                places = [
                    (text, *found[unit])
                    for text, found in zip(headlines, spans, strict=True)
                    if unit in found
                ]
                words.append(_phrase(places, taken))
                taken.update(_roots(words[-1]))
        fits = [sum(scores.get(unit, 0) for unit in found) / math.sqrt(len(found) + 3) for found in spans]
        return (headlines[fits.index(max(fits))] if headlines else ""), tuple(words)


def units(text: str) -> dict[str, tuple[int, int]]:
    """Where each telling unit first stands, by its lower-case spelling."""
    found: dict[str, tuple[int, int]] = {}
    for match in _UNIT.finditer(text):
        group = match.lastindex or 0
        unit = match[group].lower()
        if len(unit) > 1 and unit not in found and unit not in _LITTLE_WORDS and not unit[0].isdigit():
            found[unit] = match.span(group)
    return found


def _roots(text: str) -> Iterable[str]:
    return (unit[:_ROOT].rstrip("s") for unit in units(text))


def _phrase(places: list[tuple[str, int, int]], taken: set[str]) -> str:
    """Lengthens a unit for as long as most of its uses go on alike, and returns the usual spelling."""
    total = len(places)
    for forward in (True, False, True, False):
        longer: dict[str, list[tuple[str, int, int]]] = {}
        for text, start, end in places:
            if (
                match := _NEXT.match(text, end)
                if forward
                else _NEXT.match(text[max(0, start - 40) : start][::-1])
            ):
                added = match[0] if forward else match[0][::-1]
                if _belongs(added, text[start:end], total, taken):
                    place = (text, start, end + len(added)) if forward else (text, start - len(added), end)
                    longer.setdefault(added.lower(), []).append(place)
        best = max(longer.values(), key=len, default=[])
        if len(best) >= _PHRASE_SHARE * total:
            places = best
    return Counter(text[start:end] for text, start, end in places).most_common(1)[0][0]


def _belongs(added: str, phrase: str, uses: int, taken: set[str]) -> bool:
    word = added.strip(" -").removeprefix("of ").removesuffix(" of")
    if phrase.count(" ") >= 2 or word[:1].isdigit() or not taken.isdisjoint(_roots(added)):
        return False
    name = word[:1].isupper() and phrase[0].isupper()
    if word.lower() in _LITTLE_WORDS:
        return "-" in added or (word == "New" and added.endswith(" ") and name)
    # A few uses go on alike by chance, or because they are rewrites of one headline.
    return uses >= 4 or name or (len(added) == 1 and uses > 1)
