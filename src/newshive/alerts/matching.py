"""Which events a rule fires on. Live alerts and backtests both come from here."""

from collections.abc import Iterable, Iterator

from newshive import ids
from newshive.alerting import Rule, Trigger
from newshive.alerts import messages
from newshive.catalogue import Catalogue
from newshive.moments import DAY
from newshive.store import arrivals, articles, bursts, lineage, search
from newshive.store.alerts import Letter
from newshive.store.arrivals import Arrivals
from newshive.store.selection import Selection
from newshive.store.sources import Followed
from newshive.store.view import View
from newshive.urls import outlet_named, outlet_of

FAILED_POLLS = 3
"""Fewer in a row are a hiccup."""


class Matcher:
    """Lives for one transaction."""

    def __init__(self, catalogue: Catalogue, rule: Rule, after: int = 0) -> None:
        """A story that had two reports by the position `after` is not new to the rule."""
        self._catalogue, self._view, self._rule, self._after = catalogue, catalogue.view, rule, after
        self._chosen = selection(self._view, rule)

    def letters(self, arrived: Arrivals) -> Iterator[Letter]:
        finders = {"burst": self._bursts, "story": self._stories, "article": self._articles}
        for trigger, find in finders.items():
            if trigger in self._rule.on:
                yield from find(arrived)

    def _bursts(self, arrived: Arrivals) -> Iterator[Letter]:
        for number in arrivals.bursts_raised_by(self._view.db, arrived):
            [stored] = bursts.numbered(self._view, range(number, number + 1))
            raised = stored.burst
            if self._rule.scope in (None, "local" if raised.local else "global") and self._worded(
                bursts.grounds(self._view, number, self._chosen)
            ):
                burst, cited = self._catalogue.burst(stored), articles.at(self._view, raised.articles)
                # A rebuild numbers the bursts anew, and the article keeps the key from being used twice.
                key = f"{burst.id}-{ids.article_key(raised.position)}"
                yield _letter(key, "burst", burst.id, messages.burst(burst, cited), raised.position, arrived)

    def _stories(self, arrived: Arrivals) -> Iterator[Letter]:
        """A story is new for a day from its second independent report, and is told once it fits the rule."""
        by_story: dict[int, list[int]] = {}
        for position, story in arrivals.passing(self._view, arrived, Selection(), "report AND story").items():
            by_story.setdefault(story, []).append(position)
        for story, fresh in by_story.items():
            reports = arrivals.reports(self._view, story)
            if len(reports) < 2:
                continue
            second, began, backfill = reports[1]
            if second <= self._after or backfill or began is None:
                continue
            young = [
                position
                for position, time, _ in reports
                if position <= second or (time or began) <= began + DAY
            ]
            if fitting := self._fitting(young):
                at = next((at for at in fresh if at in young and at >= max(second, fitting[0])), None)
                if at and arrived[at] <= began + 2 * DAY:
                    subject = ids.story_id(story)
                    cited = articles.at(self._view, young[: young.index(at) + 1])
                    key = f"story-{ids.article_key(at)}"
                    yield _letter(key, "story", subject, messages.story(subject, cited), at, arrived)

    def _articles(self, arrived: Arrivals) -> Iterator[Letter]:
        for position in self._fitting(arrived, "original = 0"):
            [article] = articles.at(self._view, [position])
            yield _letter(article.key, "article", article.key, messages.article(article), position, arrived)

    def _fitting(self, positions: Iterable[int], condition: str = "1") -> list[int]:
        return self._worded(list(arrivals.passing(self._view, positions, self._chosen, condition)))

    def _worded(self, found: list[int]) -> list[int]:
        return search.among(self._view.db, self._rule.words, found) if self._rule.words and found else found


def selection(view: View, rule: Rule) -> Selection:
    """What is muted stays out, unless the rule names it."""
    story, topic = (
        lineage.successor(view, level, ids.number(id, level)) if id else None
        for level, id in (("story", rule.story), ("topic", rule.topic))
    )
    return Selection(story=story, topic=topic, source=rule.source, muted=False)


def _letter(
    key: str, kind: Trigger, subject: str, words: messages.Words, at: int, arrived: Arrivals
) -> Letter:
    return Letter(key=key, kind=kind, subject=subject, article=at, time=arrived[at], **words)


def names(rule: Rule, source: Followed) -> bool:
    if rule.source is None or outlet_named(rule.source) == outlet_of(source.url):
        return True
    return "failure" in rule.on and rule.source == str(source.id)


def failure(rule: Rule, source: Followed, now: int) -> Letter | None:
    if "failure" not in rule.on or source.failures < FAILED_POLLS or not names(rule, source):
        return None
    # The last success names the outage, so that each is told once.
    key = f"source{source.id}-{source.last_success or 0}"
    return Letter(key=key, kind="failure", time=now, **messages.failure(source))
