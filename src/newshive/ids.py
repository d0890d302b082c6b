"""What users see of the store's numbers: a1 is an article, s1 a story, t1 a topic and b1 a burst."""

import re

from newshive.errors import NotFoundError

_KINDS = {"a": "article", "s": "story", "t": "topic", "b": "burst"}
_ID = re.compile(r"([astb])([0-9]{1,18})")

article_key, story_id, topic_id, burst_id = (f"{letter}{{}}".format for letter in _KINDS)
correction_id = "c{}".format


def parse(text: str) -> tuple[str, int]:
    """The kind and number of any id."""
    if match := _ID.fullmatch(str(text).strip().lower()):
        return _KINDS[match[1]], int(match[2])
    raise NotFoundError(
        f"{text!r} is not an id. Ids look like s12 (story), t3 (topic), b7 (burst) or a150 (article)."
    )


def mark(when: object) -> int | None:
    """The position, if a point in the log is given by an article's key and not by a time."""
    match = _ID.fullmatch(when.strip().lower()) if isinstance(when, str) else None
    return int(match[2]) if match and match[1] == "a" else None


def number(text: str, kind: str) -> int:
    found, value = parse(text)
    if found != kind:
        raise NotFoundError(
            f"{text} is not {'an' if kind == 'article' else 'a'} {kind}: those look like {kind[0]}{value}."
        )
    return value
