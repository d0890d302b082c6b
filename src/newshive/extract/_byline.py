"""The headline, the date and the place, where only the visible text gives them."""

import re
from collections.abc import Iterator
from datetime import tzinfo

from newshive.dates import read_web_date
from newshive.extract._blocks import Block

_SITE_SUFFIX = re.compile(r"\s+[-–—|·»]\s+(?!.*\s[-–—|·»]\s).{2,40}$|\s*[|｜].{2,40}$")
_WORD = re.compile(r"\w+")
_DATE_IN_URL = re.compile(r"[/-]((?:19|20)\d\d)([-/]?)([01]\d)\2([0-3]\d)(?=[/-])")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DATE_IN_TEXT = re.compile(
    rf"(?:19|20)\d\d ?[-./年년] ?\d\d? ?[-./月월] ?\d\d?|\d\d?[./] ?\d\d?[./] ?(?:19|20)\d\d"
    rf"|\d\d? {_MONTH},? \d{{4}}|{_MONTH} \d\d?,? \d{{4}}"
)
_DATELINE = re.compile(
    r"(?P<place>[^\W\d_][^\d():;!?\"“–—]{1,40}?)(?:, \w+\.? \d\d?(?:, \d{4})?)?"
    r"(?:(?P<agency> ?\([^()]{2,30}\)) ?[-–—:.]+|(?: ?[–—]| --?|(?P<colon>:) )) ?(?=[\w\"“„'‘])"
)
_LABELS = re.compile(
    r"update|breaking|exclusive|watch|video|photo|read|note|opinion|analysis|live|new$|editor"
)


def find_headline(blocks: list[Block], titles: list[str]) -> tuple[int | None, str]:
    """Return the block that shows the title, if any does, and the title without the site's name."""
    titles = [title for title in titles if title]
    declared = [set(_WORD.findall(title.lower())) for title in titles]
    best, found = 0.0, None
    for at, block in enumerate(blocks):
        if block.box.tag in ("h1", "h2") or block.text in titles:
            words = set(_WORD.findall(block.text.lower()))
            likeness = max((len(words & other) / (len(words | other) or 1) for other in declared), default=0)
            score = likeness + (0.45 if block.box.tag == "h1" and block.size > 15 else 0) - 0.3 * block.linked
            if score > max(best, 0.4):
                best, found = score, at
    if found is not None and best >= 0.9:
        return found, blocks[found].text
    if titles:
        return found, _SITE_SUFFIX.sub("", titles[0]) or titles[0]
    return found, "" if found is None else blocks[found].text


def shown_dates(
    blocks: list[Block], headline: int | None, url: str | None, zone: tzinfo
) -> Iterator[int | None]:
    """Yield the days that the address and the lines around the headline give."""
    if match := _DATE_IN_URL.search(url or ""):
        yield read_web_date(f"{match[1]}-{match[3]}-{match[4]}", zone)
    at = headline or 0
    for block in blocks[at : at + 15] + blocks[max(0, at - 3) : at]:
        if block.size < 120 and (match := _DATE_IN_TEXT.search(block.text)):
            yield read_web_date(match[0], zone)


def dateline_place(paragraph: str) -> str | None:
    """Return the place of "LONDON (Reuters) - ...", "Berlin (dpa) - ..." or "AUSTIN, Texas — ..."."""
    match = _DATELINE.match(paragraph)
    if not match:
        return None
    place = match["place"].strip(" ,")
    city = place.split(",")[0]
    words = city.split()
    if (
        len(words) > 3
        or _LABELS.match(city.lower())
        or not (words[0][0].isupper() and words[-1][0].isupper())
    ):
        return None
    if match.string[match.end()].islower():  # The dash is one within a sentence.
        return None
    # "Smith: we will win" has the same shape, so a colon needs capitals.
    if match["colon"] and not city.isupper():
        return None
    return place.replace(city, city.title(), 1) if city.isupper() else place
