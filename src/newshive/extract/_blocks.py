"""HTML as a flat list of text blocks, and the nested boxes that hold them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from newshive.extract._limits import check_markup
from newshive.script import UNSPACED

_UNREAD = frozenset(
    """script style noscript template svg iframe object embed canvas video audio select textarea button input
    img picture source meta link title rt rp -comment""".split()  # noqa: SIM905
)
_INLINE = frozenset(
    """a abbr b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr q ruby s samp small span
    strike strong sub sup time tt u var wbr""".split()  # noqa: SIM905
)
_NAMING = ("class", "id", "role", "itemprop", "data-testid", "data-component")
_BOLD = ("b", "strong")
_CELLS = ("td", "th")
_INVISIBLE = re.compile("[\0\u00ad\u200b\ufeff\ud800-\udfff]")
_UNSPACED = re.compile(f"[{UNSPACED}]+")
_HIDDEN = """[hidden]:not([id^="S:"]), [style*="display:none"], [style*="display: none"],
    .sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text"""
"""React streams a page's later parts into hidden boxes with ids from S:0 up, and then shows them."""
_MARKUP = re.compile(r"</[a-z]+\d?>|<(?:br|img|p)\b[^<>]*>|&#?\w+;", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Box:
    """An element, which holds the blocks from `start` up to `end`."""

    tag: str
    attributes: dict[str, str | None]
    parent: "Box | None"
    start: int
    end: int = 0

    @property
    def names(self) -> str:
        """Its class, id, role and the like, by which a template says what it is for."""
        return " ".join(filter(None, map(self.attributes.get, _NAMING)))

    def outwards(self) -> Iterator["Box"]:
        box: Box | None = self
        while box:
            yield box
            box = box.parent


@dataclass(slots=True, eq=False)
class Block:
    """A run of text that a browser would set on lines of its own."""

    text: str
    size: int
    """Its length in Latin letters' worth."""
    linked: float
    """The share of it that lies inside links."""
    bold: bool
    hrefs: tuple[str, ...]
    box: Box


def tidy(text: str) -> str:
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(_INVISIBLE.sub("", text).split())


def paragraphed(text: str) -> str:
    return "\n\n".join(filter(None, map(tidy, text.split("\n\n"))))


def plain_text(html: str) -> str:
    """Return the paragraphs of a piece of HTML, with a blank line between them."""
    if "<" not in html and "&" not in html:
        return paragraphed(html)
    check_markup("text of an item", html)
    blocks, _ = split_blocks(LexborHTMLParser(html))
    return "\n\n".join(block.text for block in blocks)


def plain_line(text: str) -> str:
    """Return a title, which may or may not be marked up, as one line. "x <y" is not markup."""
    return tidy(plain_text(text) if _MARKUP.search(text) else text)


def prune(tree: LexborHTMLParser) -> None:
    """Remove what is hidden or plainly beside the article, which is about half of most pages."""
    # A page may hide itself until its scripts have run, or leave a menu's tag unclosed.
    spared = set()
    for heading in tree.tags("h1")[:20]:
        node: LexborNode | None = heading
        while node is not None:
            spared.add(node.mem_id)
            node = node.parent
    for node in reversed(tree.css(f"nav, footer, aside, {_HIDDEN}")):
        if node.mem_id not in spared and node.tag not in ("html", "body"):
            node.decompose(recursive=False)


def split_blocks(tree: LexborHTMLParser) -> tuple[list[Block], list[Box]]:
    """Return the blocks, and the boxes with each parent before its children."""
    box = Box("body", {}, None, 0)
    blocks: list[Block] = []
    boxes = [box]
    pieces: list[str] = []
    hrefs: list[str] = []
    linked = open_links = bold = open_bolds = 0

    def end_block() -> None:
        nonlocal linked, bold
        if text := tidy("".join(pieces)):
            size = len(text) if text.isascii() else len(text) + 2 * sum(map(len, _UNSPACED.findall(text)))
            share = min(1.0, linked / len(text))
            blocks.append(Block(text, size, share, bold > 0.9 * len(text), tuple(hrefs), box))
        pieces.clear()
        hrefs.clear()
        linked = bold = 0

    # A stack and not recursion, since unclosed tags can nest without limit.
    opened: list[tuple[LexborNode, str]] = []
    node = tree.body.first_child if tree.body else None
    while node is not None or opened:
        if node is None:
            node, tag = opened.pop()
            if tag == "a":
                open_links -= 1
            elif tag in _BOLD:
                open_bolds -= 1
            elif tag not in _INLINE:
                if pieces:
                    end_block()
                box.end, box = len(blocks), box.parent or box
        elif (tag := node.tag or "") == "-text":
            piece = node.text_content or ""
            if pieces or not piece.isspace():
                pieces.append(piece)
                if open_links:
                    linked += len(piece.strip())
                if open_bolds:
                    bold += len(piece)
        elif tag in ("br", "hr"):
            end_block()
        elif tag not in _UNREAD and (child := node.first_child) is not None:
            if tag == "a" and (href := node.attrs.get("href")):
                open_links += 1
                hrefs.append(href)
            elif tag in _BOLD:
                open_bolds += 1
            elif tag in _INLINE:
                tag = "span"
            elif tag in _CELLS and _is_short_cell(child):
                pieces.append(" ")  # A row of figures reads as one line.
                tag = "span"
            else:
                if pieces:
                    end_block()
                box = Box(tag, node.attributes, box, len(blocks))
                boxes.append(box)
            opened.append((node, tag))
            node = child
            continue
        node = node.next
    end_block()
    box.end = len(blocks)
    return blocks, boxes


def _is_short_cell(child: LexborNode) -> bool:
    return child.next is None and child.tag == "-text"
