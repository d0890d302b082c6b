"""Turns the store's rows into the records that users see."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import compress
from typing import Any

from newshive import ids
from newshive.errors import NotFoundError
from newshive.labels import Labeller, units
from newshive.moments import to_datetime
from newshive.records import Burst, Change, Explanation, How, Story, Topic
from newshive.store import articles, bursts, groups, lineage, log
from newshive.store.database import Database
from newshive.store.selection import Selection

SPANS = 16
_BACKGROUND = 800
_SAMPLE = 64
_labeller_for = lru_cache(maxsize=1)(Labeller)

Period = tuple[int, int] | None


class Catalogue:
    """Lives for one read transaction."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def current(self, text: str, level: str) -> int:
        """The number of the story or topic that an id leads to."""
        number = ids.number(text, level)
        if not 0 < number < log.next_id(self._db, level):
            raise NotFoundError(
                f"There is no {level} {text}. `newshive {level.replace('y', 'ie')}s` lists them."
            )
        return lineage.successor(self._db, level, number)

    def story(self, number: int, selection: Selection, period: Period = None) -> Story:
        members = groups.members(self._db, replace(selection, story=number, topic=None))
        topic = groups.topic_of(self._db, number)
        return Story(
            id=ids.story_id(number),
            topic=ids.topic_id(topic) if topic else None,
            **self._facts(members, period),
        )

    def topic(self, number: int, selection: Selection, period: Period = None) -> Topic:
        members = groups.members(self._db, replace(selection, topic=number))
        return Topic(
            id=ids.topic_id(number), stories=len(set(members.stories)), **self._facts(members, period)
        )

    def burst(self, stored: bursts.Stored) -> Burst:
        raised = stored.burst
        # With no background, the title depends on nothing that came after the burst.
        title, _ = Labeller([]).label(articles.headlines(self._db, _sample(raised.articles, _SAMPLE)))
        return Burst(
            ids.burst_id(stored.id),
            "local" if raised.local else "global",
            moment(raised.detected),
            ids.story_id(raised.story) if raised.story else None,
            ids.topic_id(raised.topic) if raised.topic else None,
            title,
            len(raised.articles),
            raised.expected,
            tuple(map(ids.article_key, raised.articles)),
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
            )
            for position, time, merge, subject, other in lineage.history(self._db, level, number)
        ]

    def explanation(self, position: int) -> Explanation:
        story, placed, original, report, score, runner_up, runner_up_score = articles.decision(
            self._db, position
        )
        others = (
            [at for at in groups.members(self._db, Selection(story=story)).positions if at != position]
            if story
            else []
        )
        labeller = Labeller(articles.openings(self._db, self._everywhere(_BACKGROUND // 4)))
        own = units(articles.openings(self._db, [position])[0])
        _, shared = labeller.label(articles.openings(self._db, _sample(others, _SAMPLE // 2)), among=own)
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
        )

    def _facts(self, members: groups.Members, period: Period) -> dict[str, Any]:
        reports = list(compress(members.positions, members.reports))
        title, words = self._labeller.label(
            articles.headlines(self._db, _sample(reports or members.positions, _SAMPLE))
        )
        times = [time for time in members.times if time is not None]
        life = (min(times), max(times)) if times else None
        return {
            "title": title,
            "words": words,
            "reports": len(reports),
            "articles": len(members.positions),
            "sources": len(set(members.sources) - {None}),
            "first": moment(life and life[0]),
            "last": moment(life and life[1]),
            "activity": activity(members, period or life),
        }

    @cached_property
    def _labeller(self) -> Labeller:
        return _labeller_for(tuple(articles.headlines(self._db, self._everywhere(_BACKGROUND))))

    def _everywhere(self, count: int) -> Sequence[int]:
        return _sample(range(1, log.last_position(self._db) + 1), count)


def activity(members: groups.Members, period: Period) -> tuple[int, ...]:
    if period is None:
        return ()
    first, length = period[0], period[1] - period[0] + 1
    spans = Counter(
        (time - first) * SPANS // length
        for time in compress(members.times, members.reports)
        if time is not None
    )
    return tuple(spans[span] for span in range(SPANS))


def moment(seconds: int | None) -> datetime | None:
    return None if seconds is None else to_datetime(seconds)


def _sample(positions: Sequence[int], count: int) -> Sequence[int]:
    return (
        positions
        if len(positions) <= count
        else [positions[at * len(positions) // count] for at in range(count)]
    )
