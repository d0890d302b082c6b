"""A web page, whichever site it is from."""

import re
from contextlib import suppress
from datetime import UTC, tzinfo
from itertools import chain

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser
from w3lib.encoding import html_to_unicode

from newshive.extract._blocks import Block, plain_line, prune, split_blocks, tidy
from newshive.extract._body import find_body
from newshive.extract._byline import dateline_place, find_headline, shown_dates
from newshive.extract._limits import MOST_LINKS, ExcessError, check_count, check_markup
from newshive.extract._metadata import Metadata, language_code
from newshive.extract._records import Link, NotArticle, Page
from newshive.extract._verdict import judge
from newshive.urls import normalise_url, outlet_of, path_of

_FEED_TYPE = re.compile(r"(?:rss|atom|rdf)\+xml|feed\+json")


def extract_page(
    data: bytes, url: str | None = None, *, content_type: str | None = None, zone: tzinfo = UTC
) -> Page:
    """Read any HTML. A page that is not an article still gives its links, and says why in `not_article`.

    `url` is where the page was fetched from, after redirects. `zone` is that of dates that carry none.
    """
    url = normalise_url(url) if url else None
    try:
        return _read(_decoded(data, content_type), url, zone)
    except ExcessError as error:
        return Page(url=url, outlet=url and outlet_of(url), not_article=NotArticle(error.excess))


def _read(html: str, url: str | None, zone: tzinfo) -> Page:
    check_markup("page", html)
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    metadata = Metadata(tree)
    canonical = _canonical(tree, metadata, url)
    base = normalise_url(_attribute(tree, "base[href]", "href"), url) or url or canonical
    anchors, feeds = _anchors(tree), _feeds(tree, base)
    declared = next(filter(None, metadata.published(zone)), None)

    prune(tree)
    blocks, boxes = split_blocks(tree)
    shown = tree.css_first("head > title")
    titles = [metadata.tag("og:title", "twitter:title"), plain_line(metadata.field("headline"))]
    headline, title = find_headline(blocks, [*titles, tidy(shown.text()) if shown else ""])
    standfirst, body = find_body(blocks, boxes, headline, metadata.tag("og:description", "description"))
    not_article = judge(canonical, title, metadata, blocks, [*standfirst, *body])
    if not_article:
        standfirst, body = [], []

    places = chain(
        [plain_line(metadata.field("contentLocation"))],
        map(
            dateline_place,
            [f"{metadata.field('dateline')} — X", *(block.text for block in standfirst + body[:2])],
        ),
        [metadata.tag("article:location", "geo.placename")],
    )
    language = _attribute(tree, "html", "lang") or metadata.tag("content-language", "og:locale", "language")
    return Page(
        url=canonical,
        title=title,
        standfirst=" ".join(block.text for block in standfirst),
        paragraphs=tuple(block.text for block in body),
        links=_links(anchors, base, body),
        published=declared or next(filter(None, shown_dates(blocks, headline, canonical, zone)), None),
        location=next((place for place in places if place and ":" not in place), None),
        outlet=outlet_of(canonical) if canonical else None,
        outlet_name=metadata.tag("og:site_name") or plain_line(metadata.field("publisher")) or None,
        language=language_code(language or metadata.field("inLanguage")),
        feeds=feeds,
        not_article=not_article,
    )


def _decoded(data: bytes, content_type: str | None) -> str:
    # Other encodings' accents hardly ever make valid UTF-8, and converted pages keep their old meta tag.
    if not data.isascii() and "charset" not in (content_type or "").lower():
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    return html_to_unicode(content_type, data)[1]


def _attribute(tree: LexborHTMLParser, selector: str, name: str) -> str:
    node = tree.css_first(selector)
    return (node.attributes.get(name) if node else None) or ""


def _canonical(tree: LexborHTMLParser, metadata: Metadata, url: str | None) -> str | None:
    for claim in (_attribute(tree, "link[rel~=canonical i]", "href"), metadata.tag("og:url")):
        claimed = normalise_url(claim, url) if claim else None
        # A faulty template names the front page on every article, which would make them all one.
        if claimed and path_of(claimed) and (url is None or outlet_of(claimed) == outlet_of(url)):
            return claimed
    return url


def _anchors(tree: LexborHTMLParser) -> list[tuple[str, str]]:
    nodes = tree.tags("a")
    check_count("page", len(nodes), MOST_LINKS, "links")
    hrefs = ((node.attrs.get("href"), node) for node in nodes)
    return [(href, node.text(separator=" ")) for href, node in hrefs if href and href[0] != "#"]


def _links(anchors: list[tuple[str, str]], base: str | None, body: list[Block]) -> tuple[Link, ...]:
    in_body = {href for block in body for href in block.hrefs}
    links: dict[str, Link] = {}
    for href, label in dict.fromkeys(anchors):
        if url := normalise_url(href, base):
            text, known = tidy(label), links.get(url)
            if known:  # A teaser links its picture, its headline and "Read more" to one page.
                text = max(known.text, text, key=len)
            links[url] = Link(url, text, href in in_body or bool(known and known.in_body))
    return tuple(links.values())


def _feeds(tree: LexborHTMLParser, base: str | None) -> tuple[str, ...]:
    urls = (
        normalise_url(node.attributes["href"] or "", base)
        for node in tree.css("link[rel~=alternate i][type][href], link[rel~=feed i][type][href]")
        if _FEED_TYPE.search((node.attributes["type"] or "").lower())
    )
    return tuple(dict.fromkeys(filter(None, urls)))
