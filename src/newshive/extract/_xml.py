"""XML from strangers."""

import re

from lxml import etree

from newshive.errors import ExtractError
from newshive.extract._limits import MOST_XML_TAGS, ExcessError, check_count, over

Element = etree._Element
# Addresses often hold these, and a recovering parser would drop what follows them. In UTF-16, NUL does.
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;|\0)", re.DOTALL)


def parse_xml(data: bytes, roots: tuple[str, ...], kind: str) -> Element:
    """Parse what can be parsed, expanding no entity, or raise ExtractError if it has none of these roots."""
    check_count("file", data.count(b"<"), MOST_XML_TAGS, "tags")
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True, remove_comments=True)
    try:
        root: Element | None = etree.fromstring(_BARE_AMPERSAND.sub(_escaped, data.lstrip()), parser)
    except etree.XMLSyntaxError:
        root = None
    if root is None or local_name(root) not in roots:
        raise ExtractError(f"This is not {kind}.")
    # libxml2 stops at its own limit, and in recovering would drop all that follows.
    if any("Excessive depth" in str(fault) for fault in parser.error_log):
        raise ExcessError("file", over(256, "levels of nesting"))
    return root


def local_name(element: Element) -> str:
    """The tag without namespace or prefix, which sites often get wrong."""
    return str(element.tag).rpartition("}")[2].rpartition(":")[2].lower()


def _escaped(match: re.Match[bytes]) -> bytes:
    return match[1] or b"&amp;"
