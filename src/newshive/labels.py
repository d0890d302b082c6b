"""Story words and representative headlines, drawn from a group's own headlines when it is listed."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain

from newshive.script import UNSPACED

_PUNCTUATION = (
    r"!-/:-@\[-`{-\xbf"  # ASCII and Latin-1
    r"\u060c\u061b\u061f\u0964"  # Arabic, Devanagari
    r"\u2000-\u206f\u3000-\u3004\u3008-\u303f\u30fb\uff01-\uff0f\uff1a-\uff20"  # general, CJK
)
_LETTERS = rf"[^\x00-\x20{_PUNCTUATION}{UNSPACED}]+"
# A unit is a word or, where the script has no spaces, any two neighbouring characters.
_UNIT = re.compile(rf"({_LETTERS}(?:[.&,][A-Z0-9]\w*)*)|(?=([{UNSPACED}]{{2}}))")
_NEXT = re.compile(r"(?: of| fo)? \w[\w.&]*(?<!\.)|-\w+|\w")
"""What may lengthen a phrase. It reads both ways, for "Bank of Japan" from either end."""
_CLUMSY = re.compile(r"[?？|]|\.\.\.|…|^[A-Z][A-Z ()]{3,}[-:]|\b(?:PHOTOS?|VIDEO|LIVE|WATCH)\b")
LITTLE_WORDS = frozenset(
    """about after against ahead all also amid an and are as at be been before being but by can could did do
    does down for from had has have he her his how if in into is it its last may more most new no not of off
    on one or our out over pct said say says sees set she should since so some than that the their there they
    this to two under up was we were what when where which while who why will with would you your
    """.split()  # noqa: SIM905
)
_DULL_WORDS = frozenset(
    """add adds again aims announces ask asks back beats begins big calls chief co corp day days drop drops
    due end ends expected expects eyes fall falls first gains get gets gives goes high higher hit hits inc
    including jump jumps just late latest launches live low lower ltd make makes month near news next now
    official officials only photos plan plans posts q1 q2 q3 q4 raises report reports reveals rise rises
    second see seen sets show shows source sources st still take takes three time today top video vs warns
    watch week wins year years monday tuesday wednesday thursday friday saturday sunday january february
    march april june july august september october november december jan feb aug sept oct nov dec
    """.split()  # noqa: SIM905
)
_PHRASE_SHARE, _NAME_SHARE = 0.55, 0.35
_PHRASE_SAMPLE = 16
_LONGEST_KEPT = 200
_ESTABLISHED = 4
_ROOT = 5
_WORDS = 5

_Place = tuple[str, int, int]
"""A headline, and a span of it."""


Label = tuple[str, tuple[str, ...]]
_LABELS_KEPT = 512


class Labeller:
    def __init__(self, background: Sequence[str]) -> None:
        """`background` is a sample of all the news, which tells what is common."""
        self._size = len(background)
        self._counts = Counter(chain.from_iterable(map(units, background)))
        self._labels: dict[tuple[str, ...], Label] = {}

    def label(self, headlines: Sequence[str]) -> Label:
        """The most representative headline and the story words."""
        if (label := self._labels.get(key := tuple(headlines))) is None:
            if len(self._labels) >= _LABELS_KEPT:
                self._labels.clear()
            label = self._labels[key] = self.label_among(headlines, None)
        return label

    def label_among(self, headlines: Sequence[str], among: Collection[str] | None) -> Label:
        """The story words grow from the units given, or else from any."""
        spans = [units(headline) for headline in headlines]
        counts = Counter(chain.from_iterable(spans))
        scores = {
            unit: score for unit, score in self._weighed(counts).items() if among is None or unit in among
        }
        # What only one headline of several says does not stand for the group.
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)[: 3 * _WORDS]
        ranked = [unit for unit in ranked if counts[unit] > 1 or len(headlines) < 3] or ranked[:1]
        places: dict[str, list[_Place]] = {unit: [] for unit in ranked}
        for text, found in zip(headlines, spans, strict=True):
            for unit in places.keys() & found.keys():
                places[unit].append((text, *found[unit]))
        ranked.sort(key=lambda unit: -scores[unit] * _appeal(unit, places[unit]))
        words: dict[str, int] = {}
        for unit in ranked:
            if len(words) < (2 if unit in _DULL_WORDS else _WORDS):
                words = _with(words, unit, places[unit])
        return _best(headlines, scores), tuple(words)

    def title(self, headlines: Sequence[str]) -> str:
        return _best(headlines, self.weights(headlines))

    def weights(self, texts: Sequence[str]) -> dict[str, float]:
        """How much each unit says about these texts: the more of them hold it, and the rarer it is."""
        return self._weighed(Counter(chain.from_iterable(map(units, texts))))

    def _weighed(self, counts: Counter[str]) -> dict[str, float]:
        # The 1 keeps a word that fills all the news from counting for nothing.
        return {
            unit: count * (1 + math.log((self._size + 1) / (self._counts[unit] + 1)))
            for unit, count in counts.items()
        }


def units(text: str) -> Mapping[str, tuple[int, int]]:
    """Where each telling unit first stands, by its lower-case spelling."""
    return _units_of_headline(text) if len(text) < _LONGEST_KEPT else _units(text)


def _units(text: str) -> dict[str, tuple[int, int]]:
    found: dict[str, tuple[int, int]] = {}
    for unit, span in telling_units(text):
        found.setdefault(unit, span)
    return found


_units_of_headline = lru_cache(maxsize=1 << 14)(_units)


def telling_units(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    for match in _UNIT.finditer(text):
        group = match.lastindex or 0
        unit = match[group].lower()
        if len(unit) > 1 and unit not in LITTLE_WORDS and not unit[0].isdigit():
            yield unit, match.span(group)


def clumsiness(headline: str) -> float:
    """1 for a plain statement, and more for a question, a teaser, a cut-off line or a service item."""
    return 1.5 if _CLUMSY.search(headline) else 1.0


def _best(headlines: Sequence[str], scores: Mapping[str, float]) -> str:
    def fit(headline: str) -> float:
        found = units(headline)
        return sum([scores.get(unit, 0) for unit in found]) / math.sqrt(len(found) + 6)

    # Only the best few can win, so the rest are not searched for clumsiness.
    return max(
        sorted(headlines, key=fit, reverse=True)[:12], key=lambda one: fit(one) / clumsiness(one), default=""
    )


def _appeal(unit: str, places: list[_Place]) -> float:
    """Names tell a reader the most, and the words that any headline might have the least."""
    if unit in _DULL_WORDS:
        return 0.3
    # At the start of a headline, a capital says nothing.
    inside = [text[start].isupper() for text, start, _ in places[:_PHRASE_SAMPLE] if start]
    return 1.5 if all(inside) and len(places) >= _ESTABLISHED else 1.0


def _with(words: dict[str, int], unit: str, places: list[_Place]) -> dict[str, int]:
    """Adds a unit's phrase to the words, each with its number of uses.

    It takes the place of a word that it holds and accounts for: "bank" becomes "central bank".
    """
    taken = {root for word in words for root in _roots(word)}
    if _root(unit) in taken:
        return words
    some = places[:: 1 + len(places) // _PHRASE_SAMPLE]
    phrase = _phrase(some, set())
    shared = [word for word in words if not set(_roots(word)).isdisjoint(_roots(phrase))]
    if len(shared) == 1:
        (earlier,), (first, _, rest) = shared, phrase.partition(" ")
        whole = f"{earlier} {rest}" if rest and earlier.endswith(f" {first}") else phrase
        if earlier.lower() in whole.lower() and 2 * len(places) >= words[earlier]:
            return {whole if word == earlier else word: uses for word, uses in words.items()}
        # After "Google", "Google Glass" says more than "Glass" does.
        if phrase.istitle() and phrase.count(" ") == 1:
            return words | {phrase: len(places)}
    return words | {_phrase(some, taken) if shared else phrase: len(places)}


def _root(unit: str) -> str:
    return unit[:_ROOT].rstrip("s").replace(".", "")


def _roots(text: str) -> Iterable[str]:
    return map(_root, units(text))


def _phrase(places: list[_Place], taken: set[str]) -> str:
    """Lengthens a unit for as long as most of its uses go on alike, and returns the usual spelling."""
    total, failures = len(places), 0
    for forward in (True, False, True, False):
        longer: dict[str, list[_Place]] = {}
        for text, start, end in places:
            if forward and (match := _NEXT.match(text, end)):
                longer.setdefault(match[0].lower(), []).append((text, start, match.end()))
            elif not forward and (match := _NEXT.match(text[max(0, start - 40) : start][::-1])):
                longer.setdefault(match[0][::-1].lower(), []).append((text, start - match.end(), end))
        added, best = max(longer.items(), key=lambda item: len(item[1]), default=("", []))
        if best and _belongs(added, _spelling(best), len(best), total, taken):
            places, failures = best, 0
        elif (failures := failures + 1) == 2:
            break
    # U.S. ends in a stop of its own.
    return re.sub(r"\b[A-Z]\.[A-Z]$", r"\g<0>.", _spelling(places))


def _spelling(places: list[_Place]) -> str:
    return Counter(text[start:end] for text, start, end in places).most_common(1)[0][0]


def _belongs(added: str, phrase: str, alike: int, uses: int, taken: set[str]) -> bool:
    word = added.strip(" -").removeprefix("of ").removesuffix(" of")
    if word == "s" or word[:1].isdigit() or phrase.count(" ") > 2 or not taken.isdisjoint(_roots(added)):
        return False
    name = all(part[0].isupper() for part in phrase.split() if part != "of")
    if alike < (_NAME_SHARE if name and " " in added and uses >= 8 else _PHRASE_SHARE) * uses:
        return False
    if word in LITTLE_WORDS:
        return "-" in added or (added == "new " and name)
    # A few uses go on alike by chance, or because they are rewrites of one headline.
    return uses > 1 if len(added) == 1 else uses >= 4 or name
