"""Writes a brief as Markdown or HTML. Nothing from an article can act as markup in either."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from newshive.briefing import phrasing
from newshive.briefing.brief import Brief, BriefItem, BriefSection
from newshive.briefing.phrasing import NOTHING, Phrasing, credit, quoted
from newshive.wording import tamed

# In turn: inline markup, what would begin a block, and what would make a bare address a link.
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|$#@{}]|^[-+=]|(?<=\d)[.)](?= )|:(?=\S)(?!\d)|(?<=www)\.", re.I)


def markdown(brief: Brief, timezone: str) -> str:
    say = Phrasing(timezone)
    blocks = ["# News brief", _plain(say.period(brief))]
    for section in brief.sections:
        blocks.append(f"## {'Following: ' * (section.kind == 'followed')}{_plain(section.title)}")
        blocks += [block for item in section.items for block in _told(item, section, say)] or [NOTHING]
    return "\n\n".join(blocks if brief.sections else [*blocks, NOTHING]) + "\n"


def html(brief: Brief, timezone: str) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader("newshive.briefing", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("brief.html")
    return tamed(page.render(brief=brief, say=Phrasing(timezone), phrasing=phrasing))


def _told(item: BriefItem, section: BriefSection, say: Phrasing) -> Iterator[str]:
    yield f"### {_linked(item.story.title, item.link)}"
    if item.burst:
        yield f"**{_plain(say.burst(item))}**"
    for sentence in quoted(item):
        yield f"> {_plain(sentence.text)} ({_linked(credit(sentence.article), sentence.article.link)})"
    yield f"{_plain(say.facts(item, section))} · `{item.story.id}`"


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", tamed(" ".join(text.split())))


def _linked(text: str, link: str | None) -> str:
    return f"[{_plain(text)}]({quote(link, safe='/:?&=%+,;!#@')})" if link else _plain(text)
