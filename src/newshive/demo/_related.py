"""The "related" links of the newsroom, found from the words alone."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from heapq import nlargest
from math import log

from newshive.script import UNSPACED

# Overlapping pairs of characters stand in for words in the scripts that have no spaces.
_WORD = re.compile(f"(?=([{UNSPACED}]{{2}}))|([^\\W{UNSPACED}]{{3,}})")
_LINKS = 5
_LOOK_BACK = 50


class RelatedIndex:
    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = list(texts)
        self._postings: defaultdict[str, list[int]] = defaultdict(list)
        for number, text in enumerate(self._texts):
            for word in _words(text):
                self._postings[word].append(number)

    def earlier(self, number: int) -> list[int]:
        """The earlier texts that share most rare words with this one, and at least two."""
        shared: defaultdict[int, list[float]] = defaultdict(list)
        for word in _words(self._texts[number]):
            posting = self._postings[word]
            before = bisect_left(posting, number)
            for other in posting[max(0, before - _LOOK_BACK) : before]:
                shared[other].append(log((number + 1) / before))
        candidates = (other for other, weights in shared.items() if len(weights) > 1)
        return nlargest(_LINKS, candidates, key=lambda other: (sum(shared[other]), other))


def _words(text: str) -> Iterable[str]:
    return dict.fromkeys(pair or word for pair, word in _WORD.findall(text.lower()))
