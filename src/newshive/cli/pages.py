"""Draws one article, story, topic or burst in full."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypeVar

from newshive import Article, Burst, Newshive, Story, StoryProfile, Topic, TopicProfile
from newshive.cli import tables
from newshive.cli.tables import heading, sparkline, when
from newshive.cli.terminal import console
from newshive.reasons import reasons
from newshive.script import headline
from newshive.wording import counted, rounded, tamed

T = TypeVar("T")
_FEW = 5


def draw(
    news: Newshive, found: Article | Story | Topic | Burst, limit: int | None, as_of: str | None
) -> None:
    if isinstance(found, Article):
        _article(news, found, as_of)
    elif isinstance(found, Burst):
        _burst(news, found, as_of)
    else:
        _group(news, found, limit, as_of)


def _article(news: Newshive, article: Article, as_of: str | None) -> None:
    _print(f"{article.key}  {article.title or headline('', article.text)}", "bold")
    _print(_joined(article.source, _in_utc(article.published), article.url))
    if article.text:
        _print(f"\n{article.text}")
    heading("Why it is here")
    for line in reasons(news, article, as_of):
        _print(line)


def _burst(news: Newshive, burst: Burst, as_of: str | None) -> None:
    _print(f"{burst.id}  {burst.label}", "bold")
    seen = f"{counted(burst.observed, 'report')} where {rounded(burst.expected)} were expected"
    _print(_joined(f"{burst.scope} burst", _in_utc(burst.detected), seen))
    if burst.start:
        ending = f"ended {when(burst.end)}" if burst.end else "may still go on"
        times = f"began {when(burst.start)}", f"peaked {when(burst.peak)}", ending
        _print(_joined(*times, f"{counted(burst.reports, 'report')} in all"))
    _print(_joined(burst.story and f"story {burst.story}", burst.topic and f"topic {burst.topic}"))
    heading("Articles")
    tables.articles(news.article(key, as_of=as_of) for key in burst.articles)


def _group(news: Newshive, group: Story | Topic, limit: int | None, as_of: str | None) -> None:
    _print(f"{group.id}  {group.title}", "bold")
    if group.muted:
        _print("Muted: it is left out of listings, briefs and alerts.", "dim")
    _print(f"Story words: {', '.join(group.words)}")
    kin = (
        counted(group.stories, "story")
        if isinstance(group, Topic)
        else group.topic and f"topic {group.topic}"
    )
    outlets = counted(group.sources, "outlet") if group.sources else None
    _print(
        _joined(
            counted(group.articles, "article"), counted(group.reports, "independent report"), outlets, kin
        )
    )
    if group.first:
        _print(f"{when(group.first)} {sparkline(group.activity)} {when(group.last)} UTC")
    if isinstance(group, Topic):
        _topic_profile(news.topic_profile(group.id, as_of=as_of))
        leading = news.stories(topic=group.id, since=None, muted=True, limit=limit, as_of=as_of)
        heading(
            "Stories"
            if len(leading) == group.stories
            else f"The {len(leading)} leading stories (--all lists the rest)"
        )
        tables.stories(leading)
        raised = news.bursts(topic=group.id, since=None, limit=limit, as_of=as_of)
    else:
        _story_profile(news.story_profile(group.id, as_of=as_of))
        members = news.articles(story=group.id, as_of=as_of)
        shown = (
            _spread([each for each in members if not each.reprint_of] or members, limit)
            if limit and len(members) > limit
            else members
        )
        heading(
            "Articles"
            if len(shown) == len(members)
            else f"{len(shown)} articles from first to last (--all lists the rest)"
        )
        tables.articles(shown)
        raised = news.bursts(story=group.id, since=None, limit=limit, as_of=as_of)
    if raised:
        heading("Bursts")
        tables.bursts(raised)
    if history := news.history(group.id, as_of=as_of):
        latest = history[-_FEW:] if limit else history
        heading(
            "History"
            if len(latest) == len(history)
            else f"The last {len(latest)} of {len(history)} merges and splits"
        )
        tables.changes(latest)


def _story_profile(profile: StoryProfile) -> None:
    # A lead that is drawn from headlines would only repeat the list of articles.
    if lead := [sentence for sentence in profile.lead if sentence.text != sentence.article.title]:
        heading("Lead")
        for sentence in lead:
            _print(f"{sentence.text} ({_joined(sentence.article.source, sentence.article.key)})")
    if profile.names or profile.places:
        heading("Who and where")
        for kind, mentions in (("Names", profile.names), ("Places", profile.places)):
            _print(f"{kind}: {', '.join(mention.text for mention in mentions)}" if mentions else "")
    if len(profile.outlets) > 1:
        first = profile.first
        if first.published:
            heading("Who had it first")
            _print(_joined(first.source, _in_utc(first.published), first.key, first.title))
        elif profile.copied:
            heading("Reprints")
        for piece in profile.copied[:_FEW]:
            outlets = list(dict.fromkeys(copy.source or copy.key for copy in piece.copies))
            more = f" and {len(outlets) - _FEW} more" if len(outlets) > _FEW else ""
            original = _joined(piece.article.source, piece.article.key)
            _print(f"{original} was reprinted by {', '.join(outlets[:_FEW])}{more}.", "dim")


def _topic_profile(profile: TopicProfile) -> None:
    if len(profile.turns) > 1:
        heading("Key turns")
        tables.turns(profile.turns)
    if profile.related:
        heading("Related topics")
        tables.related(profile.related)


def _spread(items: Sequence[T], count: int) -> Sequence[T]:
    return (
        items if len(items) <= count else [items[at * (len(items) - 1) // (count - 1)] for at in range(count)]
    )


def _in_utc(moment: datetime | None) -> str:
    return f"{when(moment)} UTC" if moment else ""


def _joined(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def _print(text: str, style: str = "") -> None:
    if text:
        console().print(tamed(text), style=style)
