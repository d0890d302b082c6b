"""Numbers and outside text, as every interface writes them for people."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)
LEARNING = "newshive is still learning what is usual in this stream, and raises no bursts until it knows."


def tamed(text: str) -> str:
    """Without the characters that a terminal obeys, that reverse the text after them, or that XML forbids."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def clickable(url: str | None) -> str | None:
    """The address, if it is safe to offer as a link."""
    return url if url and _WEB_ADDRESS.fullmatch(url) and url.isprintable() else None


def counted(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if re.search("[^aeiou]y$", noun) else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def rounded(count: float) -> str:
    return f"{count:.2g}" if count < 10 else f"{count:,.0f}"
