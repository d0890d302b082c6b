"""What users see of the store's numbers: a1 is an article, s1 a story, t1 a topic and b1 a burst."""

import re
from typing import NamedTuple

from newshive.errors import NotFoundError

_KINDS = {"a": "article", "s": "story", "t": "topic", "b": "burst"}
_ID = re.compile(r"([astb])([0-9]{1,18})")
_MARK = re.compile(r"a([0-9]{1,18})(?:e([0-9]{1,18}))?")

article_key, story_id, topic_id, burst_id = (f"{letter}{{}}".format for letter in _KINDS)
correction_id = "c{}".format


def parse(text: str) -> tuple[str, int]:
    """The kind and number of any id."""
    if match := _ID.fullmatch(str(text).strip().lower()):
        return _KINDS[match[1]], int(match[2])
    raise NotFoundError(
        f"{text!r} is not an id. Ids look like s12 (story), t3 (topic), b7 (burst) or a150 (article)."
    )


class Mark(NamedTuple):
    """A point in the log: an article, and the last of the entries that followed it, or 0."""

    position: int
    entry: int = 0

    def __str__(self) -> str:
        return article_key(self.position) + (f"e{self.entry}" if self.entry else "")


def mark(when: object) -> Mark | None:
    """If a point in the log is given as such, and not by a time. An article's key is one."""
    match = _MARK.fullmatch(when.strip().lower()) if isinstance(when, str) else None
    return Mark(int(match[1]), int(match[2] or 0)) if match else None


def number(text: str, kind: str) -> int:
    found, value = parse(text)
    if found != kind:
        raise NotFoundError(
            f"{text} is not {'an' if kind == 'article' else 'a'} {kind}: those look like {kind[0]}{value}."
        )
    return value
