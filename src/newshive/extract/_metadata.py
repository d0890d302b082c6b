"""What a page says about itself, in JSON-LD, OpenGraph, microdata and plain meta tags."""

import json
import re
from collections.abc import Iterator
from datetime import tzinfo
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from newshive.dates import read_web_date
from newshive.extract._blocks import plain_line

_ARTICLE_TYPE = re.compile(r"Article|Posting|Report|Review")
_PUBLISHED = """article:published_time og:article:published_time og:published_time datepublished
    article:published article.published parsely-pub-date sailthru.date pubdate publishdate publish-date
    publish_date publication_date published_time published_at dcterms.issued dc.date.issued dcterms.created
    dcterms.date dc.date date datecreated""".split()  # noqa: SIM905
_SCRIPTED_DATE = re.compile(r'"(?:datePublished|first_?[pP]ublished(?:_?[aA]t)?)\\?" ?: ?\\?"([^"\\]{8,40})')


class Metadata:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._tags: dict[str, str] = {}
        for node in tree.tags("meta"):
            attributes = node.attributes
            if content := attributes.get("content"):
                for key in ("property", "name", "itemprop", "http-equiv"):
                    if name := attributes.get(key):
                        self._tags.setdefault(name.lower(), content)
        things = [thing for node in tree.css('script[type*="ld+json"]') for thing in _things(node.text())]
        articles = [thing for thing in things if _ARTICLE_TYPE.search(str(thing.get("@type")))]
        self._things = articles + [thing for thing in things if "Page" in str(thing.get("@type"))]
        self.declares_article = bool(articles) or "article" in self.tag("og:type").lower()

    def tag(self, *names: str) -> str:
        """The first of these meta tags that the page has."""
        return plain_line(next(filter(None, map(self._tags.get, names)), ""))

    def field(self, name: str) -> str:
        """A JSON-LD property of the article, or else of the page."""
        return next(filter(None, (_named(thing.get(name)) for thing in self._things)), "")

    def published(self, zone: tzinfo) -> Iterator[int | None]:
        """The times that the page declares, the most trusted first."""
        return (read_web_date(text, zone) for text in self._dates())

    def _dates(self) -> Iterator[str | None]:
        yield self.field("datePublished")
        yield from map(self._tags.get, _PUBLISHED)
        yield self.field("dateCreated")
        for selector in ("[itemprop~=datePublished]", "article time, main time", "time[datetime]"):
            if node := self._tree.css_first(selector):
                yield node.attributes.get("datetime") or node.attributes.get("content") or node.text()
        for node in self._tree.tags("script"):
            if match := _SCRIPTED_DATE.search(node.text()):
                yield match[1]
        yield self.field("dateModified") or self.tag("article:modified_time", "og:updated_time")


def _things(script: str) -> list[dict[str, Any]]:
    try:
        pending = [json.loads(script.strip().removesuffix(";"), strict=False)]
    except (ValueError, RecursionError):
        return []
    things = []
    for value in pending:
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            things.append(value)
            pending += (value.get("@graph"), value.get("mainEntity"))
    return things


def _named(value: Any) -> str:
    while isinstance(value, list | dict) and value:
        value = value[0] if isinstance(value, list) else value.get("name") or value.get("addressLocality")
    return str(value) if isinstance(value, str | int) else ""


def language_code(tag: str | None) -> str | None:
    match = re.match(r"\s*([a-z]{2,3})(?![a-z])", (tag or "").lower())
    return match[1] if match else None
