"""The newsroom's pages, feeds and sitemaps."""

import html
import re
from collections.abc import Iterable, Mapping
from email.utils import format_datetime
from typing import NamedTuple

from newshive.moments import to_datetime
from newshive.script import headline

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'


class Item(NamedTuple):
    url: str
    title: str
    text: str
    published: int | None


def front_page(name: str, items: Iterable[Item], sites: Mapping[str, str]) -> str:
    others = _list((url, other) for other, url in sites.items() if other != name)
    latest = _list((item.url, item.title) for item in items)
    return _page(name, name, "", f"<main><h1>{_escape(name)}</h1>{latest}</main><footer>{others}</footer>")


def article_page(name: str, item: Item, related: Iterable[Item]) -> str:
    head = f'<link rel="canonical" href="{item.url}"><meta property="og:type" content="article">'
    if item.published is not None:
        head += (
            f'<meta property="article:published_time" content="{to_datetime(item.published).isoformat()}">'
        )
    paragraphs = "".join(f"<p>{_escape(line)}</p>" for line in item.text.splitlines() if line.strip())
    links = _list((other.url, other.title) for other in related)
    body = (
        f"<article><h1>{_escape(item.title)}</h1>{paragraphs}</article><aside><h2>Related</h2>{links}</aside>"
    )
    return _page(name, item.title, head, body)


def feed(name: str, url: str, items: Iterable[Item]) -> str:
    entries = "".join(
        f"<item><title>{_escape(item.title)}</title><link>{item.url}</link><guid>{item.url}</guid>"
        # A description is HTML inside XML, so it is escaped twice.
        f"<description>{_escape(_escape(headline('', item.text)))}</description>"
        + (
            ""
            if item.published is None
            else f"<pubDate>{format_datetime(to_datetime(item.published))}</pubDate>"
        )
        + "</item>\n"
        for item in items
    )
    about = f"<title>{_escape(name)}</title><link>{url}</link><description>Latest news</description>"
    return f'{_XML}<rss version="2.0"><channel>{about}\n{entries}</channel></rss>'


def sitemap(name: str, items: Iterable[Item]) -> str:
    entries = "".join(
        f"<url><loc>{item.url}</loc><news:news>"
        f"<news:publication><news:name>{_escape(name)}</news:name></news:publication>"
        + (
            ""
            if item.published is None
            else f"<news:publication_date>{to_datetime(item.published).isoformat()}</news:publication_date>"
        )
        + f"<news:title>{_escape(item.title)}</news:title></news:news></url>\n"
        for item in items
    )
    return (
        f'{_XML}<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" '
        f'xmlns:news="http://www.google.com/schemas/sitemap-news/0.9">\n{entries}</urlset>'
    )


def _page(name: str, title: str, head: str, body: str) -> str:
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{_escape(title)}</title>'
        f'<meta property="og:site_name" content="{_escape(name)}">'
        f'<link rel="alternate" type="application/rss+xml" href="/feed.xml">{head}</head>'
        f'<body><nav><a href="/">{_escape(name)}</a></nav>{body}</body></html>'
    )


def _list(links: Iterable[tuple[str, str]]) -> str:
    return "<ul>" + "".join(f'<li><a href="{url}">{_escape(text)}</a></li>' for url, text in links) + "</ul>"


def _escape(text: str) -> str:
    return html.escape(_NOT_XML.sub(" ", text))
