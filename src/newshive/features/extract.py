"""Turns a batch of articles into the arrays that the ordered stages read."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from newshive.compiled import Ints, Records
from newshive.features.lexicon import Lexicon
from newshive.features.words import Splitter
from newshive.rows import Written
from newshive.script import bare_title

TEXT_LIMIT = 8000
"""News leads with what happened, so later characters would cost time and blur the subject."""

_TITLE_LIMIT = 500
_SLUG = re.compile(r"[A-Z][A-Z &/]{2,24}?(?= ?- ?[^a-z\d\s]| - )")


class Features(NamedTuple):
    words: Records
    """A `lexicon.Word` for each distinct word of the batch."""
    tokens: NDArray[np.int32]
    """Every word in order, as its index in `words`."""
    cases: NDArray[np.uint8]
    bounds: Ints
    """Article i's title begins at token bounds[2i], and its text at bounds[2i + 1]."""
    sources: Ints
    """A hash of each article's outlet."""
    slugs: Ints
    """A hash of the capitals that head a wire's standing item, such as `FOREX-`, or 0."""


class Extractor:
    def __init__(self) -> None:
        self._splitter = Splitter()
        self._lexicon = Lexicon()

    def extract(self, articles: Sequence[Written]) -> Features:
        titles = [bare_title(article.title[:_TITLE_LIMIT]) for article in articles]
        passages = [""] * (2 * len(titles))
        passages[::2], passages[1::2] = titles, [article.text[:TEXT_LIMIT] for article in articles]
        vocabulary, hashes, tokens, cases, bounds = self._splitter.split(passages)
        return Features(
            self._lexicon.look_up(vocabulary, hashes),
            tokens,
            cases,
            bounds,
            _hashes([article.source for article in articles]),
            _hashes([slug and slug.group() for slug in map(_SLUG.match, titles)]),
        )


def _hashes(names: Sequence[str | None]) -> Ints:
    distinct = {name: xxhash.xxh32_intdigest(name.encode()) if name else 0 for name in set(names)}
    return np.fromiter(map(distinct.__getitem__, names), np.int64, len(names))
