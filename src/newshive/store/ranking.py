"""Ranks stories and topics by their coverage."""

from collections.abc import Collection
from dataclasses import replace

from newshive.moments import HOUR
from newshive.store import cut, groups, log
from newshive.store.memory import Counts, Tally
from newshive.store.selection import Page, Selection
from newshive.store.view import View, listed

_COUNTS = "sum(report) AS reports, sum(original = 0) AS originals, count(*) AS articles"
_NOTHING = (0, 0, 0)
_TALLIES, _SLIDE = 5, 6 * HOUR
"""How many periods' counts are kept, and how far the start of one may move before it counts as another."""


def top_stories(view: View, selection: Selection, page: Page) -> list[int]:
    return page.of(view.recall(("top stories", selection), lambda: _ranked(_coverage(view, selection))))


def top_topics(view: View, selection: Selection, page: Page) -> list[int]:
    def rank() -> list[int]:
        filings, topics = view.memory.filings | view.refilings(), dict[int, Counts]()
        for story, counts in _coverage(view, selection).items():
            if topic := filings.get(story):
                _add(topics, topic, counts)
        return _ranked(topics)

    return page.of(view.recall(("top topics", selection), rank))


def _ranked(covered: dict[int, Counts]) -> list[int]:
    # Where most articles are routine, the rest are of the same kind and came before it was known as such.
    ranks = [
        (3 * reports >= originals, reports, articles, group)
        for group, (reports, originals, articles) in covered.items()
        if articles
    ]
    return [rank[-1] for rank in sorted(ranks, reverse=True)]


def _coverage(view: View, selection: Selection) -> dict[int, Counts]:
    """Each story's counts: those that are stored, put right by what the view has changed."""
    period = replace(selection, topic=None, muted=True)
    inside = None if selection.topic is None else groups.stories_in(view, selection.topic)
    if inside is not None:
        parts = [part for part, heir in view.merged.items() if heir in inside]
        counts = _counted(view, period, inside + parts)
    elif view.cut or period != Selection(since=period.since):
        counts = _counted(view, period)
    else:
        counts = dict(_tallied(view, period.since))
    if view.changed:
        moved = f"""(SELECT stored, story, {_COUNTS} FROM {view.moved}
            WHERE {view.where(period)} GROUP BY stored, story)"""
        rows = view.db.rows("stored, story, reports, originals, articles", moved, period.parameters)
        for stored, story, reports, originals, articles in rows:
            _add(counts, stored, (-reports, -originals, -articles))
            _add(counts, story, (reports, originals, articles))
        for part, heir in view.merged.items():
            _add(counts, heir, counts.pop(part, _NOTHING))
    for story in (0, *_muted(view, selection)):
        counts.pop(story, None)
    return counts if inside is None else {story: counts[story] for story in inside if story in counts}


def _muted(view: View, selection: Selection) -> list[int]:
    if (audible := view.audible(selection, "value")) == "1":
        return []
    stories, topics = (listed(view.marks[level].muted) for level in ("story", "topic"))
    suspects = f"SELECT value FROM json_each('[{stories}]') UNION ALL {view.stories_in(topics)}"
    return view.db.columns("value", f"({suspects}) WHERE NOT ({audible})")[0]


def _add(covered: dict[int, Counts], group: int, more: Counts) -> None:
    reports, originals, articles = covered.get(group, _NOTHING)
    covered[group] = reports + more[0], originals + more[1], articles + more[2]


def _tallied(view: View, since: int | None) -> dict[int, Counts]:
    """The stored counts from that moment on. Only the stories that may have changed are counted again."""
    period, tallies = Selection(since=since), view.memory.tallies
    for tally in tallies:
        if tally.since is not None and since is not None and 0 < abs(tally.since - since) <= _SLIDE:
            passed = "placements WHERE time BETWEEN {:d} AND {:d}".format(*sorted((tally.since, since)))
            tally.stale.update(view.db.columns("DISTINCT story", passed)[0])
            tally.since = since
        if tally.since == since:
            if stale := tally.stale - {0}:
                tally.counts.update(dict.fromkeys(stale, _NOTHING) | _counted(view, period, stale))
            tally.stale.clear()
            return tally.counts
    tallies[:] = [Tally(since, _counted(view, period)), *tallies[: _TALLIES - 1]]
    return tallies[0].counts


def _counted(view: View, period: Selection, stories: Collection[int] | None = None) -> dict[int, Counts]:
    # Reading the index of stories whole saves a sort. For a short period, that of times is far less to read.
    by_story = stories is not None or _is_wide(view, period)
    bound = "1" if by_story or period.until is not None else f"time <= {groups.horizon(view):d}"
    among = "1" if stories is None else "story IN (SELECT value FROM json_each(:stories))"
    rows = f"""(SELECT story, {_COUNTS}
        FROM placements INDEXED BY placements_by_{"story" if by_story else "time"}
        WHERE {view.where(period)} AND {among} AND {bound} AND {view.known} GROUP BY story)"""
    parameters = period.parameters | {"stories": f"[{listed(stories or ())}]"}
    found, *counts = view.db.columns("story, reports, originals, articles", rows, parameters)
    return dict(zip(found, zip(*counts, strict=True), strict=True))


def _is_wide(view: View, selection: Selection) -> bool:
    """Whether the period holds over a quarter of what is stored, to judge by when articles arrived."""
    if selection.since is None:
        return True
    last = view.position
    if selection.until is not None:
        last = cut.at_time(view.db, selection.until, last).position
    first = cut.at_time(view.db, selection.since - 1, last).position
    return 4 * (last - first) > log.last_position(view.db)
