"""Turns the store's rows into the records that users see."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime
from functools import lru_cache
from itertools import pairwise
from typing import Any

from newshive import course, ids
from newshive.errors import NotFoundError
from newshive.labels import Labeller, units
from newshive.moments import to_datetime
from newshive.period import When, bounds, last_second
from newshive.raised import AFTERMATH, LEAD_UP, LONGEST
from newshive.records import Burst, Change, Count, Explanation, How, Phase, Story, Topic
from newshive.sampling import of_the_log, sample, steady_sample
from newshive.store import articles, bursts, cut, groups, lineage, log
from newshive.store.database import Database
from newshive.store.members import Members
from newshive.store.selection import Selection
from newshive.store.view import View
from newshive.store.views import view_of

SPANS = 16
_BACKGROUND = 1200
SAMPLE, _BURST_SAMPLE = 56, 8
_labeller_for = lru_cache(maxsize=8)(Labeller)

_WHERE_TO_LOOK = {
    "article": "`newshive search` finds articles.",
    "story": "`newshive stories` lists them.",
    "topic": "`newshive topics` lists them.",
    "burst": "`newshive bursts` lists them.",
}

Period = tuple[int, int] | None


@contextmanager
def consulting(db: Database, as_of: When | None = None) -> Iterator["Catalogue"]:
    """A catalogue of the news as it stands, or as it was known at a moment or a mark."""
    with db.reading():
        yield Catalogue(view_of(db, None if as_of is None else _cut(db, as_of)))


def _cut(db: Database, as_of: When) -> cut.Cut | None:
    stored = log.last_position(db)
    if mark := ids.mark(as_of):
        if mark.position > stored:
            raise NotFoundError(f"There is no article {as_of} yet. The latest is {ids.article_key(stored)}.")
        return cut.at_article(db, mark.position, entry=mark.entry)
    second = last_second(as_of, groups.span(View(db, None))[1])
    return None if second is None else cut.at_time(db, second, stored)


class Catalogue:
    """Lives for one read transaction."""

    def __init__(self, view: View) -> None:
        self.view = view

    def current(self, text: str, level: str) -> int:
        """The number of the story or topic that an id leads to."""
        number = lineage.successor(self.view, level, ids.number(text, level))
        if not (number and groups.holds_any(self.view, Selection.of(level, number))):
            raise self.missing(level, text)
        return number

    def position(self, key: str) -> int:
        if not 0 < (number := ids.number(key, "article")) <= self.view.position:
            raise self.missing("article", key)
        return number

    def missing(self, kind: str, text: str) -> NotFoundError:
        absence = (
            f"There was no {kind} {text} at that time" if self.view.cut else f"There is no {kind} {text}"
        )
        return NotFoundError(f"{absence}. {_WHERE_TO_LOOK[kind]}")

    def select(
        self,
        since: When | None = None,
        until: When | None = None,
        story: str | None = None,
        topic: str | None = None,
        source: str | None = None,
        muted: bool = True,
    ) -> Selection:
        start, end = groups.span(self.view)
        first, last = bounds(since, until, end)
        return Selection(
            # A period that reaches back to the start also takes in the articles that have no time.
            since=None if first is not None and start is not None and first <= start else first,
            until=last,
            story=None if story is None else self.current(story, "story"),
            topic=None if topic is None else self.current(topic, "topic"),
            source=source,
            muted=muted,
        )

    def period(self, chosen: Selection) -> Period:
        """The part of the stream that a selection covers."""
        last = groups.span(self.view)[1]
        first = groups.earliest(self.view, chosen.since, last)
        if first is None or last is None:
            return None
        last = last if chosen.until is None else min(last, chosen.until)
        return (first, last) if first <= last else None

    def first_since(self, when: When) -> int:
        """The position of the first article that arrived from a moment on, or after a mark."""
        if mark := ids.mark(when):
            return mark.position + 1
        first = bounds(when, None, groups.span(self.view)[1])[0]
        return 1 if first is None else cut.at_time(self.view.db, first - 1, self.view.position).position + 1

    @property
    def mark(self) -> str:
        """As `as_of`, it gives this very view again, whatever is added or corrected later."""
        view = self.view
        return str(ids.Mark(view.position, cut.entry_after(view.db, view.position, view.cut)))

    def story(self, number: int, selection: Selection, period: Period = None) -> Story:
        members = groups.members(self.view, replace(selection, story=number, topic=None))
        topic = groups.topic_of(self.view, number)
        return Story(
            id=ids.story_id(number),
            topic=ids.topic_id(topic) if topic else None,
            phase=self._phase(number, period[1] if period else groups.span(self.view)[1]),
            muted=number in self.view.marks["story"].muted or topic in self.view.marks["topic"].muted,
            **self._facts(members, period, self.view.marks["story"].names.get(number)),
        )

    def topic(self, number: int, selection: Selection, period: Period = None) -> Topic:
        members = groups.members(self.view, replace(selection, topic=number))
        return Topic(
            id=ids.topic_id(number),
            stories=len(set(members.stories)),
            muted=number in self.view.marks["topic"].muted,
            **self._facts(members, period, self.view.marks["topic"].names.get(number)),
        )

    def burst(self, stored: bursts.Stored) -> Burst:
        raised, at = stored.burst, stored.burst.detected
        # With no background, the title depends on nothing that came after the burst.
        telling = bursts.placed_in_story(self.view, raised) or raised.articles
        title, words = _labeller_for(()).label(articles.headlines(self.view, sample(telling, _BURST_SAMPLE)))
        times, start = bursts.times(self.view, raised)
        now, names = groups.span(self.view)[1], self.view.marks["story"].names
        peak, end = course.peak_and_end(times, at, now)
        return Burst(
            id=ids.burst_id(stored.id),
            scope="local" if raised.local else "global",
            detected=moment(raised.detected),
            story=ids.story_id(raised.story) if raised.story else None,
            topic=ids.topic_id(raised.topic) if raised.topic else None,
            title=title,
            observed=len(raised.articles),
            expected=raised.expected,
            articles=tuple(map(ids.article_key, raised.articles)),
            words=words,
            start=moment(start),
            peak=moment(peak),
            end=moment(end),
            reports=max(len(times), len(raised.articles)),
            activity=activity(times, None if at is None else (at - LEAD_UP, at + AFTERMATH)),
            ongoing=course.ongoing(times, at, now),
            name=names.get(lineage.successor(self.view, "story", raised.story)) if names else None,
        )

    def counts(self, selection: Selection) -> Iterator[Count]:
        for day, story, topic, source, published, reports in groups.daily_counts(self.view, selection):
            yield Count(
                date.fromisoformat(day) if day else None,
                ids.story_id(story) if story else None,
                ids.topic_id(topic) if topic else None,
                source,
                published,
                reports,
            )

    def with_current_ids(self, burst: Burst) -> Burst:
        """So that an export of bursts joins with those of stories and topics."""
        story = burst.story and ids.story_id(self.current(burst.story, "story"))
        return replace(
            burst, story=story, topic=burst.topic and ids.topic_id(self.current(burst.topic, "topic"))
        )

    def history(self, level: str, number: int) -> list[Change]:
        name = ids.story_id if level == "story" else ids.topic_id
        return [
            Change(
                moment(time),
                "merge" if merge else "split",
                name(subject),
                name(other),
                ids.article_key(position),
                ids.correction_id(correction) if correction else None,
            )
            for position, time, merge, subject, other, correction in lineage.history(self.view, level, number)
        ]

    def explanation(self, position: int) -> Explanation:
        story, placed, original, report, score, runner_up, runner_up_score = articles.decision(
            self.view, position
        )
        others = (
            [at for at in groups.members(self.view, Selection(story=story)).positions if at != position]
            if story
            else []
        )
        labeller = Labeller(articles.openings(self.view, of_the_log(self.view.position, _BACKGROUND // 4)))
        own = units(articles.openings(self.view, [position])[0])
        _, shared = labeller.label_among(articles.openings(self.view, sample(others, SAMPLE // 2)), own)
        how: How
        if story:
            how = "joined" if score else "reprint" if original else "began" if placed else "reorganised"
        else:  # An article with no words is compared with no story, and copies nothing.
            how = "waiting" if runner_up or original else "no words"
        return Explanation(
            how,
            ids.story_id(story) if story else None,
            ids.story_id(placed) if placed else None,
            round(score, 3) if score else None,
            shared,
            ids.story_id(runner_up) if runner_up else None,
            round(runner_up_score, 3) if runner_up else None,
            how != "no words" and not original and not report,
            ids.correction_id(self.view.moved_by[position]) if position in self.view.moved_by else None,
        )

    def headlines(self, members: Members) -> list[str]:
        """Of a sample that stands for the group."""
        return self.view.recall(
            members, lambda: articles.headlines(self.view, steady_sample(members.telling, SAMPLE))
        )

    def _phase(self, story: int, now: int | None) -> Phase | None:
        members = groups.members(self.view, Selection(story=story))
        if now is None or members.life is None:
            return None
        middle = now - course.LATELY
        days = Selection(since=middle - course.BEFORE + 1, until=now)

        def surroundings() -> tuple[course.Counts, set[int]]:
            current = {
                lineage.successor(self.view, "story", raised.story)
                for _, raised in bursts.raised_between(self.view, now - LONGEST, now)
                if course.ongoing(bursts.times(self.view, raised)[0], raised.detected, now)
            }
            return course.Counts(*groups.reports_around(self.view, days, middle)), current

        stream, bursting = self.view.recall(("phase", now), surroundings)
        first, second, last = (
            bisect_right(members.report_times, edge) for edge in (middle - course.BEFORE, middle, now)
        )
        own, began = course.Counts(last - second, second - first), members.life[0]
        return course.phase(
            own, stream, now - began, now - (groups.span(self.view)[0] or began), story in bursting
        )

    def _facts(self, members: Members, period: Period, name: str | None) -> dict[str, Any]:
        title, words = self.labeller.label(self.headlines(members))
        life = members.life
        return {
            "title": name or title,
            "name": name,
            "words": words,
            "reports": sum(members.reports),
            "articles": len(members.positions),
            "sources": members.outlets,
            "first": moment(life and life[0]),
            "last": moment(life and life[1]),
            "activity": activity(members.report_times, period or life),
        }

    @property
    def labeller(self) -> Labeller:
        background = of_the_log(self.view.position, _BACKGROUND)
        return self.view.recall(
            "labeller", lambda: _labeller_for(tuple(articles.headlines(self.view, background)))
        )


def activity(times: Sequence[int], period: Period) -> tuple[int, ...]:
    if period is None:
        return ()
    first, length = period[0], period[1] - period[0] + 1
    edges = [bisect_left(times, first - span * -length // SPANS) for span in range(SPANS + 1)]
    return tuple(later - earlier for earlier, later in pairwise(edges))


def moment(seconds: int | None) -> datetime | None:
    return None if seconds is None else to_datetime(seconds)
