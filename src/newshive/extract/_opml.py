"""OPML, in which feed readers exchange their lists of feeds."""

import re
from collections.abc import Iterable

from lxml import etree

from newshive.extract._blocks import tidy
from newshive.extract._records import Subscription
from newshive.extract._xml import parse_xml
from newshive.urls import normalise_url

_FEED_SCHEME = re.compile(r"^feed:(?://)?(?=https?:)|^feed:(?=(//))")
_NOT_XML = re.compile("[\0-\x1f\ufffe\uffff]")


def read_opml(data: bytes) -> tuple[Subscription, ...]:
    """Return each http or https feed once, from folders at any depth, or raise ExtractError."""
    found: dict[str, Subscription] = {}
    for outline in parse_xml(data, ("opml",), "an OPML file").iter("{*}outline"):
        fields = {str(name).lower(): str(value) for name, value in outline.items()}
        address = _FEED_SCHEME.sub(lambda match: "http:" if match[1] else "", fields.get("xmlurl", ""))
        if url := normalise_url(address):
            title = tidy(fields.get("title") or fields.get("text", ""))
            found.setdefault(url, Subscription(url, title, normalise_url(fields.get("htmlurl", ""))))
    return tuple(found.values())


def write_opml(subscriptions: Iterable[Subscription]) -> bytes:
    root = etree.Element("opml", version="2.0")
    etree.SubElement(etree.SubElement(root, "head"), "title").text = "newshive sources"
    body = etree.SubElement(root, "body")
    for feed in subscriptions:
        title = _NOT_XML.sub("", tidy(feed.title))
        outline = etree.SubElement(body, "outline", type="rss", text=title or feed.url, xmlUrl=feed.url)
        if feed.site:
            outline.set("htmlUrl", feed.site)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
