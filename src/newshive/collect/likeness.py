"""Whether a page is the article that was expected. It goes by shared words, so it works in any language."""

import re

from newshive.extract import Page
from newshive.script import UNSPACED
from newshive.store.links import Fields

# Short words are in every text, and endings vary.
_LETTER = rf"(?:[^\W{UNSPACED}]|[\u0900-\u0dff])"  # `\w` leaves out the vowel signs of Indic scripts.
_STEM = re.compile(rf"(?=([{UNSPACED}]{{2}}))|({_LETTER}{{4,5}}){_LETTER}*")
_NOTICE, _SUMMARY = 1000, 300
"""In characters: the longest text that may be a notice, and how much of a known text is compared with it."""
_FEWEST = 3
_RELATED, _SAME = 0.15, 0.5


def is_notice(page: Page, known: Fields) -> bool:
    """Whether a short text has nothing to do with the item, as with a wall whose wording is not known."""
    if len(page.text) > _NOTICE or len(title := _stems(known["title"])) < _FEWEST:
        return False
    text = _stems(page.text)
    return max(_share(title, text), _share(_stems(known["text"][:_SUMMARY]), text)) < _RELATED


def is_another(page: Page, known: Fields) -> bool:
    """Whether the page is a different article, and not a later or a shorter version of the known one."""
    return page.title != known["title"] and _share(_stems(page.text), _stems(known["text"])) < _SAME


def same_title(page: Page, known: Fields) -> bool:
    """One may have a kicker that the other lacks."""
    one, other = page.title.casefold(), known["title"].casefold()
    return bool(one and other) and (one in other or other in one)


def _stems(text: str) -> set[str]:
    return {pair or word for pair, word in _STEM.findall(text.casefold())}


def _share(one: set[str], other: set[str]) -> float:
    return len(one & other) / (min(len(one), len(other)) or 1)
