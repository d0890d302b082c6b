"""Splits text in any script into lower-case words."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newshive.compiled import Ints, kernel, step
from newshive.script import UNSPACED

LOWER, CAPITAL, OPENING = 0, 1, 2
"""How a word was written. Its case tells nothing if it opens a sentence, or its script has none."""

_UNSEEN, _SPACE, _STOP, _IGNORED, _DIGIT, _SMALL, _LARGE, _CASELESS, _UNSPACED = range(9)
_LONGEST_WORD = 32
_USUAL_VOCABULARY = 1 << 16
_AT_ONCE = 100_000
"""About so many characters are split at a time, which stay in the processor's cache."""
_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
_FULL_STOP, _COMMA, _BLANK = map(ord, "., ")

Codes = NDArray[np.uint32]


class Words(NamedTuple):
    vocabulary: list[str]
    hashes: NDArray[np.uint64]
    """Of each word in the vocabulary."""
    tokens: NDArray[np.int32]
    """Every word in order, as its index in the vocabulary."""
    cases: NDArray[np.uint8]
    bounds: Ints
    """Passage i has the tokens from bounds[i] to bounds[i + 1]."""


class _Vocabulary(NamedTuple):
    table: NDArray[np.int32]
    hashes: NDArray[np.uint64]
    letters: Codes
    """The words found so far, each followed by a blank."""
    used: Ints
    """How many words, and how many letters."""


class Splitter:
    """Where a script has no spaces, each pair of neighbouring characters counts as a word."""

    def __init__(self) -> None:
        # Filled in as characters turn up: describing all of Unicode would take a second.
        self._kinds = np.zeros(0x110000, np.uint8)
        self._lowered = np.zeros(0x110000, np.uint32)

    def split(self, passages: Sequence[str]) -> Words:
        passages = [unicodedata.normalize("NFKC", passage) for passage in passages]
        ends = np.cumsum([0, *map(len, passages)], dtype=np.int64)
        # A table that would suit any text is too large for the processor's cache, so a small one is tried.
        room = min(_USUAL_VOCABULARY, 1 << int(ends[-1] + 1).bit_length())
        while (words := self._split_within(_vocabulary(room), passages, ends)) is None:
            room *= 8
        return words

    def _split_within(self, found: _Vocabulary, passages: list[str], ends: Ints) -> Words | None:
        """None if the words do not fit in `found`."""
        every_token, every_case, counts = [], [], np.zeros_like(ends)
        stride = 1 + len(passages) * _AT_ONCE // (int(ends[-1]) + 1)
        for start in range(0, len(passages) + 1, stride):
            codes = self._codes("".join(passages[start : start + stride]))
            span = slice(start, start + stride + 1)
            tokens, cases = np.empty(len(codes), np.int32), np.empty(len(codes), np.uint8)
            own_ends = ends[span] - ends[start]
            count = _split(codes, own_ends, self._kinds, self._lowered, found, tokens, cases, counts[span])
            if count < 0:
                return None
            every_token.append(tokens[:count].copy())
            every_case.append(cases[:count].copy())
        vocabulary = found.letters[: found.used[1]].tobytes().decode("utf-32-le").split(" ")[:-1]
        hashes = found.hashes[: len(vocabulary)]
        return Words(
            vocabulary, hashes, np.concatenate(every_token), np.concatenate(every_case), counts.cumsum()
        )

    def _codes(self, text: str) -> Codes:
        codes, unseen = np.frombuffer(text.encode("utf-32-le"), np.uint32), 0
        while (unseen := _next_unseen(codes, unseen, self._kinds)) < len(codes):
            self._kinds[codes[unseen]] = _kind(text[unseen])
            self._lowered[codes[unseen]] = ord(text[unseen].lower()[0])
        return codes


def _vocabulary(room: int) -> _Vocabulary:
    letters = np.empty(room * (_LONGEST_WORD + 1), np.uint32)
    return _Vocabulary(
        np.zeros(2 * room, np.int32), np.empty(room, np.uint64), letters, np.zeros(2, np.int64)
    )


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if category[0] in "LM" and _UNSPACED_LETTER.match(character):
        return _UNSPACED
    if category == "Cf" and character != "\u200b":
        return _IGNORED
    if character in '.!?:|\n"“':
        return _STOP
    return {"Ll": _SMALL, "Lu": _LARGE, "Lt": _LARGE, "Nd": _DIGIT}.get(
        category, _CASELESS if category[0] == "L" or category in ("Mn", "Mc") else _SPACE
    )


@kernel
def _next_unseen(codes: Codes, start: int, kinds: NDArray[np.uint8]) -> int:
    while start < len(codes) and kinds[codes[start]] != _UNSEEN:
        start += 1
    return start


@kernel
def _split(
    codes: Codes,
    ends: Ints,
    kinds: NDArray[np.uint8],
    lowered: Codes,
    found: _Vocabulary,
    tokens: NDArray[np.int32],
    cases: NDArray[np.uint8],
    counts: Ints,
) -> int:
    """Returns how many tokens there are, or -1 if the words do not fit. `counts` gets each passage's."""
    count = 0
    for passage in range(1, len(ends)):
        at, end, opening, before = ends[passage - 1], ends[passage], True, count
        while at < end:
            first = kinds[codes[at]]
            if first < _DIGIT:
                opening |= first == _STOP
                at += 1
                continue
            if found.used[0] == len(found.hashes):
                return -1
            # The word is spelt out after those already found, and kept there only if it is new.
            start, length = found.used[1], 1
            digest = _spell(found, start, lowered[codes[at]], np.uint64(0xCBF29CE484222325))
            at += 1
            if first == _UNSPACED:
                if at < end and kinds[codes[at]] == _UNSPACED:
                    digest = _spell(found, start + 1, codes[at], digest)
                    length = 2
                elif at - 1 > ends[passage - 1] and kinds[codes[at - 2]] == _UNSPACED:
                    continue
            else:
                while at < end:
                    kind = kinds[codes[at]]
                    if _DIGIT <= kind < _UNSPACED:
                        if length < _LONGEST_WORD:
                            digest = _spell(found, start + length, lowered[codes[at]], digest)
                            length += 1
                    elif kind != _IGNORED and not _joins(codes, at, end, length, kinds):
                        break
                    at += 1
                if length == 1 and first == _SMALL:
                    opening = False
                    continue
            tokens[count] = _intern(found, length, digest)
            cases[count] = (
                LOWER if first == _SMALL else CAPITAL if first == _LARGE and not opening else OPENING
            )
            count += 1
            opening = False
        counts[passage] = count - before
    return count


@step
def _joins(codes: Codes, at: int, end: int, length: int, kinds: NDArray[np.uint8]) -> bool:
    """Whether this punctuation stands inside a word, as in 1,240 and U.S."""
    if (codes[at] != _FULL_STOP and codes[at] != _COMMA) or at + 1 == end:
        return False
    before, after = kinds[codes[at - 1]], kinds[codes[at + 1]]
    if before == _DIGIT and after == _DIGIT:
        return True
    initial = before == _LARGE and (length == 1 or codes[at - 2] == _FULL_STOP)
    return bool(codes[at] == _FULL_STOP and initial and after == _LARGE)


@step
def _spell(found: _Vocabulary, at: int, letter: int, digest: np.uint64) -> np.uint64:
    """Writes a letter, and returns the word's FNV-1a hash so far."""
    found.letters[at] = letter
    return (digest ^ np.uint64(letter)) * np.uint64(0x100000001B3)


@step
def _intern(found: _Vocabulary, length: int, digest: np.uint64) -> int:
    start = found.used[1]
    mask = len(found.table) - 1
    slot = np.int64(digest ^ (digest >> np.uint64(32))) & mask
    while found.table[slot]:
        if found.hashes[found.table[slot] - 1] == digest:
            return int(found.table[slot] - 1)
        slot = (slot + 1) & mask
    word = found.used[0]
    found.table[slot], found.hashes[word], found.letters[start + length] = word + 1, digest, _BLANK
    found.used[0] += 1
    found.used[1] += length + 1
    return int(word)
