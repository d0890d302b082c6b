"""XML from strangers."""

import re

from lxml import etree

from newshive.errors import ExtractError

Element = etree._Element
# Addresses often hold these, and a recovering parser would drop what follows them. In UTF-16, NUL does.
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;|\0)", re.DOTALL)


def parse_xml(data: bytes, roots: tuple[str, ...], kind: str) -> Element:
    """Parse what can be parsed, expanding no entity, or raise ExtractError if it has none of these roots."""
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True, remove_comments=True)
    try:
        root: Element | None = etree.fromstring(_BARE_AMPERSAND.sub(_escaped, data.lstrip()), parser)
    except etree.XMLSyntaxError:
        root = None
    if root is None or local_name(root) not in roots:
        raise ExtractError(f"This is not {kind}.")
    return root


def local_name(element: Element) -> str:
    """The tag without namespace or prefix, which sites often get wrong."""
    return str(element.tag).rpartition("}")[2].rpartition(":")[2].lower()


def _escaped(match: re.Match[bytes]) -> bytes:
    return match[1] or b"&amp;"
