"""Cuts news text into sentences."""

import re
from collections.abc import Iterator

_SHORTEST, _LONGEST = 20, 420
_DATELINE = re.compile(
    r"(?:[A-Z][\w./]*,? |\d+,? ){0,7}\([\w ./]{2,30}\) ?[-–—:]+ ?"  # PARIS, Oct 3 (Agency) -
    r"|[A-Z][A-Z ./]{2,30}(?:, [\w. ]{2,20})? ?(?:[–—]|--| - ) ?"  # PARIS —
)
_END = re.compile(r"""[.!?]["”’)]*(?=\s+["“‘(]?(\w))|[。！？][”」]?""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:\w|Mr|Mrs|Ms|Dr|Prof|St|Mt|Gen|Gov|Sen|Rep|Lt|Col|Sgt|Capt|Rev|Jr|Sr|Inc|Corp|Co|Ltd|No|vs"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec))\.$"
)
_WHOLE = re.compile(r"""[.!?。！？।؟]["”’)」]*$""")


def sentences(text: str) -> Iterator[str]:
    """The whole sentences of a readable length, without the dateline."""
    for piece in pieces(text):
        if _SHORTEST <= len(piece) <= _LONGEST and _WHOLE.search(piece) and not piece.endswith("..."):
            yield piece


def pieces(text: str) -> Iterator[str]:
    """Sentences, headings and whatever is left at the end of a paragraph."""
    for paragraph in map(str.strip, text.splitlines()):
        start = dateline.end() if (dateline := _DATELINE.match(paragraph)) else 0
        for end in _END.finditer(paragraph, start):
            stop = end.end()
            if not (end[1] and (end[1].islower() or _ABBREVIATION.search(paragraph, stop - 6, stop))):
                yield " ".join(paragraph[start:stop].split())
                start = stop
        if rest := paragraph[start:].split():
            yield " ".join(rest)
