"""Tells an article from the objects that JSON exports wrap their articles in."""

from functools import lru_cache
from typing import Any

from newshive.read._columns import find_roles
from newshive.rows import Layout

_USUAL = {"articles", "data", "docs", "entries", "items", "news", "posts", "records", "results", "stories"}
_NO_ARTICLE, _BARE, _SLIGHT, _FULL = range(4)
"""An object with a title or text and nothing else is bare. With a date, or with both, it is full."""


class HandedOn(list[Any]):
    """Stands for a list of articles that were read one by one."""


class Heading:
    """Stands for a wrapper's own title and text, which are reported."""


def unwrap(value: Any, layout: Layout) -> list[Any]:
    """The articles that a value wraps, or else the value itself."""
    if isinstance(value, list):
        return value if not value or any(isinstance(item, dict) for item in value) else [value]
    if not isinstance(value, dict):
        return [value]
    own = _standing(value, layout)
    usual = [inner for name, inner in value.items() if name.lower() in _USUAL and isinstance(inner, list)]
    # The Guardian's and the New York Times's lists lie one level further down.
    below = [inner for outer in value.values() if isinstance(outer, dict) for inner in outer.values()]
    every = [inner for inner in (*value.values(), *below) if isinstance(inner, list)]
    # An article's own lists, such as its related links, must not be taken for the articles.
    wrapped = _with_articles(usual, layout, _BARE if own <= _BARE else _FULL)
    if not wrapped and own <= _BARE:
        wrapped = _with_articles(every, layout, _FULL if own else _BARE)
    if not wrapped and not any(isinstance(inner, HandedOn) for inner in every):
        return _by_columns(value, layout) or (usual[0] if usual and not own else [value])
    articles = [item for items in wrapped for item in items]
    if own < _FULL:
        return articles
    if "published" not in _roles(tuple(value), layout):
        return [Heading(), *articles]
    taken = set(map(id, wrapped))
    return [{name: inner for name, inner in value.items() if id(inner) not in taken}, *articles]


def is_article(value: Any, layout: Layout) -> bool:
    return _standing(value, layout) != _NO_ARTICLE


def _with_articles(lists: list[list[Any]], layout: Layout, least: int) -> list[list[Any]]:
    return [items for items in lists if any(_standing(item, layout) >= least for item in items)]


def _standing(value: Any, layout: Layout) -> int:
    roles = _roles(tuple(value), layout) if isinstance(value, dict) else {}
    if not (written := ("title" in roles) + ("text" in roles)):
        return _NO_ARTICLE
    return _FULL if written == 2 or "published" in roles else _SLIGHT if len(roles) > 1 else _BARE


_roles = lru_cache(maxsize=256)(find_roles)


def _by_columns(value: dict[str, Any], layout: Layout) -> list[Any]:
    """The rows of a table that was saved column by column, as pandas does by default."""
    if not all(isinstance(column, list | dict) and len(column) > 1 for column in value.values()):
        return []
    columns = [dict(enumerate(one)) if isinstance(one, list) else one for one in value.values()]
    # A text by itself is a list of paragraphs.
    if set(_roles(tuple(value), layout)) <= {"text"} or any(
        one.keys() != columns[0].keys() for one in columns
    ):
        return []
    return [{name: column[key] for name, column in zip(value, columns, strict=True)} for key in columns[0]]
