"""What grouping, labelling and search must agree on about written news."""

import re

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
UNSPACED = HAN + (
    "\u0e00-\u0eff"  # Thai, Lao
    "\u1000-\u109f"  # Myanmar
    "\u1780-\u17ff"  # Khmer
    "\u3005\u3041-\u30fa\u30fc-\u30ff"  # kana
    "\uac00-\ud7a3"  # Hangul, whose spaced units carry their particles
)
"""A regular expression's character class for the scripts in which spaces do not mark the words."""

_REVISION_MARKS = re.compile(
    r"(?:(?:UPDATE|WRAPUP|WRAP|RPT|REFILE|CORRECTED|CORRECTION|REPEAT|EXCLUSIVE|BREAKING|URGENT)"
    r"(?: ?\d{1,2})? ?[-:–] ?)+"
)
_LEAD = re.compile(
    r"[^\n]{40,200}?(?:[.!?](?=\s|$)|[。！？])|[^\n]{1,200}(?=\n|$)|[^\n]{1,160}(?=\s)|[^\n]{1,80}"
)


def bare_title(title: str) -> str:
    """The title without the marks that a wire adds when it sends an item again, such as `UPDATE 2-`."""
    marks = _REVISION_MARKS.match(title)
    return title[marks.end() :] if marks else title


def headline(title: str, text: str) -> str:
    """What stands for an article in a list: its title, or else its first sentence."""
    if title:
        return " ".join(bare_title(title).split()) or title
    lead = _LEAD.match(text.lstrip())
    return " ".join(lead.group().split()) if lead else ""
