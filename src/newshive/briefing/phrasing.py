"""What a brief says around its headlines and sentences, in every format."""

from contextlib import suppress
from datetime import datetime

from newshive.briefing.brief import Brief, BriefItem, BriefSection
from newshive.dates import find_zone
from newshive.profiles import Citation, Sentence
from newshive.wording import counted, rounded

NOTHING = "Nothing new."
_RUNNING = 5
"""A topic of fewer stories only repeats their words."""


class Phrasing:
    def __init__(self, timezone: str) -> None:
        self._zone = find_zone(timezone)

    def period(self, brief: Brief) -> str:
        start = f"{self._time(brief.since)} to " if brief.since else "Up to "
        dates = f"{start}{self._time(brief.until, ' %Y, %H:%M %Z')} · " if brief.until else ""
        learning = " · no bursts yet: still learning what is usual" * (brief.learning and brief.articles > 0)
        return dates + counted(brief.articles, "article") + learning

    def facts(self, item: BriefItem, section: BriefSection) -> str:
        story = item.story
        parts = (
            counted(item.gained, "report")
            if item.new
            else f"{item.gained:,} more, now {story.reports:,} reports",
            story.sources > 1 and counted(story.sources, "outlet"),
            story.sources > 1
            and item.new
            and item.first.published
            and item.first.source
            and f"first in {item.first.source}, {self._time(item.first.published)}",
            item.topic
            and item.topic.stories >= _RUNNING
            and section.title != item.topic.label
            and f"topic: {item.topic.label}",
        )
        return " · ".join(part for part in parts if isinstance(part, str))

    def burst(self, item: BriefItem) -> str:
        if not (burst := item.burst):
            return ""
        kind = "A new turn in its topic" if burst.scope == "local" else "A burst"
        at = f", {self._time(burst.detected)}" if burst.detected else ""
        return (
            f"{kind}{at}: {counted(burst.observed, 'report')} where {rounded(burst.expected)} were expected"
        )

    def _time(self, moment: datetime, rest: str = ", %H:%M") -> str:
        with suppress(OverflowError):
            moment = moment.astimezone(self._zone)
        return f"{moment.day} {moment:%b{rest}}"


def quoted(item: BriefItem) -> list[Sentence]:
    """Where articles have no text, the summary is of headlines, and may repeat the story's own."""
    return [sentence for sentence in item.summary if sentence.text != item.story.title]


def credit(article: Citation) -> str:
    return article.source or article.key
