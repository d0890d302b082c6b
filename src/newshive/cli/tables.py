"""Draws listings."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime

from rich.table import Column, Table
from rich.text import Text

from newshive import Article, Burst, Change, Correction, KeyTurn, Listing, Related, Story, Topic
from newshive.cli.terminal import console
from newshive.script import headline
from newshive.wording import rounded, tamed

_BARS = "▁▂▃▄▅▆▇█"
_ROOMY = 100
"""Below this width, the lesser columns are left out."""
_ID, _QUIET, _CURVE = "cyan", "dim", "yellow"


def sparkline(counts: Sequence[int]) -> str:
    peak = max(counts, default=0)
    return "".join(_BARS[math.ceil(count / peak * len(_BARS)) - 1] if count else "·" for count in counts)


def when(moment: datetime | None) -> str:
    return moment.isoformat(" ", "minutes")[:16] if moment else ""


def heading(name: str, listing: Listing[Story] | Listing[Topic] | Listing[Burst] | None = None) -> None:
    dated = listing is not None and listing.since
    period = f"  {when(listing.since)} to {when(listing.until)} UTC" if listing is not None and dated else ""
    console().print(Text.assemble("\n", (name, "bold"), (period, _QUIET)))


def topics(found: Iterable[tuple[Topic, Sequence[Story]]]) -> None:
    """Each topic comes with its leading stories or, if none are given, with its representative headline."""
    rows: list[Sequence[Text | str]] = []
    for topic, leading in found:
        name = _marked(topic, "bold")
        rows.append(
            (
                topic.id,
                name if leading or topic.name else Text("\n").join([name, _line(topic.title, _QUIET)]),
                *_coverage(topic),
                f"{topic.stories:,}",
            )
        )
        rows += [
            (Text(f" {story.id}", _QUIET), _line(story.title), *_coverage(story), "") for story in leading
        ]
    _draw(["id", "topic", "coverage", "reports", "outlets?", "stories?"], rows)


def stories(found: Iterable[Story]) -> None:
    rows = [
        (story.id, _marked(story), *_coverage(story), story.phase or "", when(story.first), story.topic or "")
        for story in found
    ]
    _draw(["id", "story", "coverage", "reports", "outlets?", "phase", "began?", "topic?"], rows)


def bursts(found: Iterable[Burst]) -> None:
    rows = []
    for burst in found:
        scope = f"in {burst.topic}" if burst.scope == "local" else "global"
        rows.append(
            (
                burst.id,
                _line(burst.label),
                when(burst.detected),
                scope,
                f"{burst.observed} vs {rounded(burst.expected)}",
                sparkline(burst.activity),
                f"{burst.reports:,}",
            )
        )
    _draw(["id", "burst", "detected", "scope", "seen vs usual?", "that day?", "reports"], rows)


def articles(found: Iterable[Article], with_story: bool = False) -> None:
    rows = []
    for article in found:
        title = _line(headline(article.title, article.text))
        if article.reprint_of:
            title.append(f"  reprint of {article.reprint_of}", _QUIET)
        rows.append(
            (
                article.key,
                title,
                when(article.published),
                _line((article.source or "")[:24]),
                (with_story and article.story) or "",
            )
        )
    _draw(["id", "article", "published", "outlet", "story"], rows)


def turns(found: Iterable[KeyTurn]) -> None:
    rows = [
        (turn.story.id, _line(turn.story.title), when(turn.time), f"{turn.story.reports:,}", turn.burst or "")
        for turn in found
    ]
    _draw(["id", "story", "when", "reports", "burst?"], rows)


def related(found: Iterable[Related]) -> None:
    rows = [(one.topic.id, _line(one.topic.label), _line(", ".join(one.shared_words))) for one in found]
    _draw(["id", "topic", "shared words"], rows)


def changes(found: Iterable[Change]) -> None:
    verbs = {"merge": "merged into", "split": "split from"}
    rows = [(c.subject, f"{verbs[c.kind]} {c.other}", when(c.time), c.correction or "") for c in found]
    _draw(["id", "change", "when", "correction"], rows)


def corrections(found: Iterable[Correction]) -> None:
    rows = [
        (one.id, _line(one.description), one.subject or "", when(one.time), "undone" * one.undone)
        for one in found
    ]
    _draw(["id", "correction", "now", "when", "state"], rows)


def _coverage(group: Story | Topic) -> tuple[str, str, str]:
    return sparkline(group.activity), f"{group.reports:,}", f"{group.sources:,}" if group.sources > 1 else ""


def _marked(group: Story | Topic, style: str = "") -> Text:
    return Text.assemble(_line(group.label, style), ("  muted" * group.muted, _QUIET))


def _line(text: str, style: str = "") -> Text:
    return Text(tamed(" ".join(text[:300].split())), style)


def _draw(names: list[str], rows: Sequence[Sequence[Text | str]]) -> None:
    """The second column wraps. One that is empty is left out, as is one marked "?" on a narrow screen."""
    shown = [
        at
        for at, name in enumerate(names)
        if any(row[at] for row in rows) and (console().width >= _ROOMY or not name.endswith("?"))
    ]
    columns = []
    for at in shown:
        name = names[at].rstrip("?")
        style = _ID if at == 0 else _CURVE if name in ("coverage", "that day") else ""
        numeric = name in ("reports", "outlets", "stories")
        columns.append(
            Column(
                name, style=style, no_wrap=at != 1, overflow="fold", justify="right" if numeric else "left"
            )
        )
    table = Table(*columns, box=None, pad_edge=False, header_style=_QUIET)
    for row in rows:
        table.add_row(*(row[at] for at in shown))
    console().print(table)
