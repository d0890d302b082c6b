"""Chooses the stories of a brief."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress, islice

from newshive import ids
from newshive.briefing.brief import Brief, BriefItem, BriefSection
from newshive.briefing.lead import lead
from newshive.briefing.story import in_order_of_publication
from newshive.catalogue import SAMPLE, Catalogue, moment
from newshive.period import When, bounds
from newshive.sampling import steady_sample
from newshive.store import alerts, articles, bursts, corrected, cut, groups, lineage
from newshive.store.selection import Selection

_SENTENCES = 2


def compile_brief(catalogue: Catalogue, since: When, topics: Sequence[str], limit: int | None) -> Brief:
    view, first = catalogue.view, catalogue.first_since(since)
    editor = _Editor(catalogue, first, limit)
    asked = [catalogue.current(topic, "topic") for topic in topics]
    followed = [editor.inside(topic) for topic in dict.fromkeys(asked + _followed(catalogue, "topic"))]
    stories = set(_followed(catalogue, "story"))
    # A lone report is not yet a story, unless there is little else.
    notable = [story for story, (_, now) in editor.gainers.items() if now > 1]
    notable += [story for story, (_, now) in editor.gainers.items() if now == 1] if len(notable) < 3 else []
    general = [
        BriefSection("followed", "Single stories", editor.tell(s for s in editor.gainers if s in stories)),
        BriefSection("bursting", "Bursting", editor.tell(s for s in editor.gainers if s in editor.raised)),
        BriefSection("new", "New", editor.tell(s for s in notable if not editor.gainers[s][0])),
        BriefSection("grown", "Still growing", editor.tell(s for s in notable if editor.gainers[s][0])),
    ]
    end = groups.span(view)[1]
    start = cut.clock(view.db, first - 1) if ids.mark(since) else bounds(since, None, end)[0]
    return Brief(
        since=moment(start if start is not None and end is not None and 0 <= end - start < 2**32 else None),
        until=moment(end),
        articles=max(0, view.position - first + 1),
        mark=catalogue.mark,
        learning=bursts.learning(view),
        sections=(*followed, *(section for section in general if section.items)),
    )


class _Editor:
    def __init__(self, catalogue: Catalogue, first: int, limit: int | None) -> None:
        """The brief's period begins with the article at the position `first`."""
        self._catalogue, self._view, self._first, self._limit = catalogue, catalogue.view, first, limit
        self._told: set[int] = set()
        self._topic = cache(lambda number: catalogue.topic(number, Selection()))
        self.gainers = self._gainers(Selection(muted=False))
        self.raised = {
            corrected.home(self._view, "story", stored.burst.articles): stored
            for stored in bursts.raised_from(self._view, first)
        }

    def inside(self, topic: int) -> BriefSection:
        gainers = self._gainers(Selection(topic=topic, muted=False))
        items = self.tell(sorted(gainers, key=lambda story: story not in self.raised))
        return BriefSection("followed", self._topic(topic).label, items)

    def tell(self, stories: Iterable[int]) -> tuple[BriefItem, ...]:
        chosen = list(islice((story for story in stories if story not in self._told), self._limit))
        self._told.update(chosen)
        return tuple(map(self._item, chosen))

    def _gainers(self, selection: Selection) -> dict[int, tuple[int, int]]:
        """Each one's reports before and now, for those that gained the most first."""
        return {
            story: (before, now) for story, before, now in groups.gainers(self._view, self._first, selection)
        }

    def _item(self, number: int) -> BriefItem:
        members = groups.members(self._view, Selection(story=number))
        fresh = {position for position in members.telling if position >= self._first}
        ordered = in_order_of_publication(members, self._catalogue.period(Selection()))
        earliest = next(position for position in ordered if position >= self._first)
        topic, burst = groups.topic_of(self._view, number), self.raised.get(number)
        story, summary = (
            self._catalogue.story(number, Selection()),
            lead(self._catalogue, list(fresh), _SENTENCES),
        )
        labelling = steady_sample(members.telling, SAMPLE)
        titled = compress(labelling, (text == story.title for text in self._catalogue.headlines(members)))
        linked = [*articles.cited(self._view, titled).values(), *(one.article for one in summary)]
        return BriefItem(
            story=story,
            link=next((one.link for one in linked if one.link), None),
            topic=self._topic(topic) if topic else None,
            gained=len(fresh),
            new=len(fresh) == sum(members.reports),
            burst=self._catalogue.burst(burst) if burst else None,
            summary=summary,
            first=articles.cited(self._view, [earliest])[earliest],
        )


def _followed(catalogue: Catalogue, level: str) -> list[int]:
    """What the alert rules name, unless it is muted or not yet known."""
    view = catalogue.view
    named = filter(None, (getattr(saved.rule, level) for saved in alerts.rules(view.db)))
    current = (lineage.successor(view, level, ids.number(id, level)) for id in named)
    return [
        group
        for group in current
        if group not in view.marks[level].muted and groups.holds_any(view, Selection.of(level, group))
    ]
