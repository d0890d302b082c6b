"""Features made in another process, which is sent no more of an article than they need."""

import threading
from collections.abc import Iterable
from typing import NamedTuple

from newshive.features.extract import TEXT_LIMIT, Extractor, Features
from newshive.rows import Written

_Fields = tuple[str, str, str | None]
"""Bare tuples are pickled several times as fast as named ones."""


class _Excerpt(NamedTuple):
    title: str
    text: str
    source: str | None


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.extractor = Extractor()


_here = _PerThread()


def excerpts(articles: Iterable[Written]) -> list[_Fields]:
    return [(article.title, article.text[:TEXT_LIMIT], article.source) for article in articles]


def extract_excerpts(sent: list[_Fields]) -> Features:
    return _here.extractor.extract([*map(_Excerpt._make, sent)])
