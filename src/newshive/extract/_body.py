"""Which of a page's blocks are the article."""

import re
from collections import Counter
from functools import lru_cache
from itertools import accumulate, chain

from newshive.extract._blocks import Block, Box

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_FURNITURE_TAGS = frozenset({"figure", "figcaption", "form", "dialog", "address"})
_TEXT_TAGS = HEADINGS | {"p", "li", "ul", "ol", "blockquote", "tr", "tbody", "table"}
_FURNITURE = frozenset(
    """ad ads advert advertisement advertising sponsor sponsored promo promotion banner outbrain taboola
    affiliate comment comments disqus share sharing sharedaddy social follow newsletter newsletters
    subscribe subscription signup cta donate donation regwall related relatedposts recommended
    recommendation recommendations recirc recirculation teaser teasers popular trending readmore nav
    navigation menu breadcrumb breadcrumbs footer sidebar complementary toolbar pagination tags
    topics caption captions credit credits copyright gallery slideshow carousel player byline author
    authors bio timestamp date meta cookie cookies consent gdpr modal popup dialog tooltip
    disclaimer disclosure feedback poll nocontent infobox factbox""".split()  # noqa: SIM905
)
_STANDFIRST = re.compile(
    r"\b(?:standfirst|lead|lede|leadtext|intro\w*|summary|dek|deck|sub ?(?:title|head\w*|line)|excerpt"
    r"|abstract|description|chapo|perex|ingress|vorspann|einleitung|teaser)\b"
)
_BOLD = re.compile(r"bold|font-medium")
_DECLARED_BODY = re.compile(r"\b(?:article|story|entry|post) ?(?:body|content|text)\b")
# A class such as "has-sidebar" or "tag-cookies" describes the article and does not name the box.
_QUALIFIER = re.compile(r"(?:has|with|no|is|tag|category)[-_]|.*[:\[]")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PHOTO_CREDIT = re.compile(r"\((?:Image|Photo|Picture|Foto|Bild|Credit)s?: [^()]+\)$|/ ?Getty(?: Images)?$")
_SENTENCE_END = re.compile(r"[.!?…:。！？؟।][\"'”’“»«」』)]*$")


def find_body(
    blocks: list[Block], boxes: list[Box], headline: int | None, description: str
) -> tuple[list[Block], list[Block]]:
    """Return the standfirst and the body.

    The body is the box richest in prose, widened while that adds prose, less the furniture inside it.
    """
    prose = [_prose(block) for block in blocks]
    before = [0, *accumulate(prose)]
    wordy = [box for box in boxes if before[box.end] > before[box.start]]
    furniture = set(filter(_is_furniture, wordy))
    if headline is not None:
        furniture -= set(blocks[headline].box.outwards())
    core = _core(blocks, wordy, prose, furniture, headline)
    if core is None:
        return [], []
    # Another article in the page is a teaser, a comment or the next in an endless scroll.
    furniture |= {
        box for box in wordy if box.tag == "article" and (box.start >= core.end or box.end <= core.start)
    }
    around = set(core.outwards())
    kept = [True] * len(blocks)
    _strike(kept, furniture - around)
    body = _widened(core, blocks, prose, kept)
    inner = (box for box in boxes if body.start <= box.start < box.end <= body.end)
    _strike(kept, set(filter(_is_furniture, inner)) - around)

    start = body.start
    if headline is not None and start <= headline and 2 * before[headline] < before[start] + before[body.end]:
        start = headline + 1
    chosen = [at for at in range(start, body.end) if kept[at] and _is_read(blocks[at])]
    if not (chosen := _trimmed(chosen, blocks, prose)):
        return [], []
    return _split_at_opening(chosen, blocks, prose, headline, description)


def _split_at_opening(
    chosen: list[int], blocks: list[Block], prose: list[float], headline: int | None, description: str
) -> tuple[list[Block], list[Block]]:
    # The body proper opens with the first paragraph that is set like most of them.
    forms: Counter[tuple[str, str]] = Counter()
    for at in chosen:
        forms[_form(blocks[at])] += int(prose[at])
    usual = forms.most_common(1)[0][0]
    opening = next((at for at in chosen[:6] if prose[at] and _form(blocks[at]) == usual), chosen[0])
    standfirst = _standfirst(blocks, headline, opening, description)
    # Above it, only plain paragraphs belong to the body. The rest are captions, bylines and key points.
    above = [at for at in chosen[:6] if at < opening and prose[at] and _is_plain(blocks[at])]
    if standfirst is not None and standfirst in chosen and _is_in_declared_body(blocks[standfirst]):
        opening, standfirst = standfirst, None  # It is the opening, which the description only quotes.
    above = [at for at in above if at != standfirst and prose[at] >= 80]
    chosen = [at for at in chosen if at >= opening or at in above]
    distinct = {blocks[at].text: blocks[at] for at in chosen}
    return [] if standfirst is None else [blocks[standfirst]], list(distinct.values())


def _strike(kept: list[bool], boxes: set[Box]) -> None:
    for box in boxes:
        kept[box.start : box.end] = [False] * (box.end - box.start)


def _is_called_standfirst(block: Block) -> bool:
    return any(_STANDFIRST.search(_words(box.names)) for box in (block.box, block.box.parent or block.box))


def _is_bold(block: Block) -> bool:
    return block.bold or bool(_BOLD.search(block.box.names))


def _is_set_apart(block: Block) -> bool:
    return _is_called_standfirst(block) or (_is_bold(block) and _prose(block) > 0)


def _is_plain(block: Block) -> bool:
    listed = (block.box.parent or block.box).tag == "li"
    return block.box.tag == "p" and not listed and not _is_set_apart(block)


def _is_in_declared_body(block: Block) -> bool:
    return not _is_bold(block) and bool(_DECLARED_BODY.search(_words((block.box.parent or block.box).names)))


def _form(block: Block) -> tuple[str, str]:
    holder = block.box.parent or block.box
    set_apart = _STANDFIRST.search(_words(block.box.names)) or _is_bold(block)
    return "" if set_apart else block.box.tag, holder.attributes.get("class") or holder.tag


@lru_cache(maxsize=8192)
def _words(names: str) -> str:
    words = (_WORD.findall(name.partition("--")[0]) for name in names.split() if not _QUALIFIER.match(name))
    return " ".join(chain.from_iterable(words)).lower()


def _is_furniture(box: Box) -> bool:
    return box.tag in _FURNITURE_TAGS or not _FURNITURE.isdisjoint(_words(box.names).split())


def _prose(block: Block) -> float:
    """How much running text a block holds."""
    if block.linked > 0.6 or block.box.tag in HEADINGS or _PHOTO_CREDIT.search(block.text[-60:]):
        return 0
    size = block.size * (1 - block.linked)
    if _SENTENCE_END.search(block.text[-4:]):
        return size if size >= 25 else 0
    if block.text.startswith(("…", "...")):  # It carries on the headline.
        return 0
    return size / 2 if size >= 90 or (block.box.tag == "p" and size >= 55) else 0


def _core(
    blocks: list[Block], boxes: list[Box], prose: list[float], furniture: set[Box], headline: int | None
) -> Box | None:
    trust: dict[Box | None, float] = {None: 1.0}
    for box in boxes:
        trust[box] = trust[box.parent] * (0.3 if box in furniture else 1)
    # Templates wrap each paragraph or each few in a like box, so like boxes are scored together.
    scores: Counter[tuple[str, str, float]] = Counter()
    holders: dict[tuple[str, str, float], Counter[Box]] = {}
    for at, (block, size) in enumerate(zip(blocks, prose, strict=True)):
        if size:
            holder = next(box for box in block.box.outwards() if box.tag not in _TEXT_TAGS)
            worth = size * trust[block.box] * (0.5 if headline is not None and at < headline else 1)
            worth *= 1.5 if _DECLARED_BODY.search(_words(holder.names)) else 1
            kind = (holder.tag, holder.names or (holder.parent or holder).names, trust[holder])
            scores[kind] += int(worth)
            holders.setdefault(kind, Counter())[holder] += int(worth)
    if not scores:
        return None
    return holders[scores.most_common(1)[0][0]].most_common(1)[0][0]


def _widened(core: Box, blocks: list[Block], prose: list[float], kept: list[bool]) -> Box:
    worths = (
        (size if size else -0.5 * min(block.size, 60) - 5) if keep else -2
        for block, size, keep in zip(blocks, prose, kept, strict=True)
    )
    totals = [0, *accumulate(worths)]
    best = core
    for box in core.outwards():
        worth, so_far = totals[box.end] - totals[box.start], totals[best.end] - totals[best.start]
        if worth > so_far + 0.2 * abs(so_far):
            best = box
    return best


def _is_read(block: Block) -> bool:
    if block.box.tag == "h1":
        return False
    return block.linked < 0.6 or (block.linked < 0.95 and bool(_SENTENCE_END.search(block.text[-4:])))


def _trimmed(chosen: list[int], blocks: list[Block], prose: list[float]) -> list[int]:
    """Drop the labels before the first sentence and after the last, and those that stand between."""
    wordy = [at for at in chosen if prose[at] or (blocks[at].box.tag in ("li", "tr") and at > chosen[0])]
    first = next((at for at in wordy if prose[at]), None)
    if first is None:
        return []
    times = Counter(blocks[at].text for at in chosen)
    return [
        at
        for at in chosen
        if first <= at <= wordy[-1]
        and (
            prose[at]
            or (times[blocks[at].text] == 1 and (blocks[at].box.tag != "div" or blocks[at].size > 40))
        )
    ]


def _standfirst(blocks: list[Block], headline: int | None, first: int, description: str) -> int | None:
    """Find the summary that stands between the headline and the body."""
    start = max(0, first - 15) if headline is None or headline > first else headline + 1
    named = None
    for at in range(start, first):
        block = blocks[at]
        if block.size < 40 or block.linked > 0.5 or block.text[:40] == blocks[first].text[:40]:
            continue
        if description and (description[:40] in block.text or block.text[:40] in description):
            return at
        if named is None and block.box.tag != "h1" and _is_set_apart(block) and not _is_furniture(block.box):
            named = at
    return named
