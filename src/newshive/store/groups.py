"""Queries about stories and topics."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from newshive.moments import DAY, UNDATED
from newshive.store import cut
from newshive.store.members import COLUMNS, Members
from newshive.store.selection import WHOLE, Page, Selection
from newshive.store.view import View, listed

_YEAR = 366 * DAY


def span(view: View) -> tuple[int | None, int | None]:
    """The first time of any article, and the end of the stream, which a date far ahead does not move."""
    return view.recall(
        "span", lambda: (min(_times(view, "time IS NOT NULL", "time LIMIT 1"), default=None), _end(view))
    )


def _end(view: View) -> int | None:
    # The clock waits for later articles to bear a date out, so a thin stream goes on past it at its own pace.
    now = cut.clock(view.db, view.position)
    passed = _times(view, "time <= ?", "time DESC LIMIT 12", now)
    stride = max((later - time for later, time in pairwise(passed)), default=_YEAR)
    end = passed[0] if passed else None
    ahead = UNDATED if now is None else now, horizon(view)
    for time in _times(view, "time > ? AND time <= ?", "time LIMIT 1000", *ahead):
        if end is not None and time - end > max(DAY, 3 * stride):
            break
        end = time
    return end


def horizon(view: View) -> int:
    """The latest time of any known article. It spares a query about the past all that followed."""
    return view.recall(
        "horizon", lambda: max(_times(view, "time IS NOT NULL", "time DESC LIMIT 1"), default=0)
    )


def earliest(view: View, since: int | None, end: int | None) -> int | None:
    """When the stream began, or resumed after `since`. A few stray old dates are passed over."""
    if end is None or not (
        times := _times(view, "time BETWEEN ? AND ?", "time LIMIT 50", since or UNDATED, end)
    ):
        return None
    breaks = [later for time, later in pairwise(times) if later - time > max(3 * _YEAR, 10 * (end - later))]
    return max([times[0], *breaks])


def _times(view: View, condition: str, order: str, *bounds: int | None) -> list[int]:
    query = f"SELECT time FROM placements WHERE {condition} AND {view.known} ORDER BY {order}"
    return [time for (time,) in view.db.sql.execute(query, bounds)]


def members(view: View, selection: Selection) -> Members:
    return view.recall(("members", selection), lambda: Members.joined(_members(view, selection)))


def _members(view: View, selection: Selection) -> list[Members]:
    """From memory, but for an outlet and for the stories that lost or gained single articles."""
    parameters, remembered, rest = selection.parameters, list[Members](), "1"
    if selection.source is None and (stories := _selected(view, selection)) is not None:
        moved = view.changed_by_moves.intersection(stories)
        whole = [story for story in stories if story not in moved and story not in view.merged]
        remembered = view.memory.members(whole)
        parts = {part: heir for part, heir in view.merged.items() if heir in whole}
        for part, heir in zip(view.memory.members(parts), parts.values(), strict=True):
            remembered.append(replace(part, stories=[heir] * len(part.stories)))
        remembered = [some for one in remembered if (some := one.between(selection.since, selection.until))]
        if view.cut:
            remembered = [one.up_to(view.position) for one in remembered]
        if not moved:
            return remembered
        selection, rest = replace(selection, topic=None, muted=True), f"story IN ({listed(moved)})"
    queries = view.parts(selection, rest, by_story=rest != "1")
    return remembered + [Members(*view.db.columns(COLUMNS, query, parameters)) for query in queries]


def _selected(view: View, selection: Selection) -> list[int] | None:
    """The stories that it takes articles from, if it names a story or a topic and not both."""
    if selection.topic is None:
        return None if selection.story is None else [selection.story]
    if selection.story is not None:
        return None
    rows = f"({view.stories_in(':topic')}) WHERE {view.audible(selection, 'story')}"
    return view.db.columns("story", rows, {"topic": selection.topic})[0]


def reports_around(view: View, selection: Selection, middle: int) -> tuple[int, int]:
    """How many of the selected reports are later than that, and how many are not."""
    query = f"""SELECT total(time > :middle), total(time <= :middle)
        FROM {view.placements("time", selection, "report")}"""
    later, earlier = view.db.sql.execute(query, selection.parameters | {"middle": middle}).fetchone()
    return int(later), int(earlier)


def positions(view: View, selection: Selection) -> list[int]:
    return view.db.columns("position", view.placements("position", selection), selection.parameters)[0]


def stories_in(view: View, topic: int) -> list[int]:
    return view.db.columns("story", f"({view.stories_in(':topic')})", {"topic": topic})[0]


def holds_any(view: View, selection: Selection) -> bool:
    query = f"SELECT 1 FROM {view.placements('1', selection)} LIMIT 1"
    return view.db.sql.execute(query, selection.parameters).fetchone() is not None


def gainers(
    view: View, first_position: int, selection: Selection, new: bool | None = None, page: Page = WHOLE
) -> list[tuple[int, int, int]]:
    """The stories with the most reports from that position on, and their reports before and now."""
    # The few that are new are read from the table, which is in the order of the log.
    lately = f"""SELECT {view.story_of()} AS gainer, count(*) AS gained FROM placements NOT INDEXED
        WHERE position BETWEEN {first_position:d} AND {view.position} AND report
            AND {view.where(selection, view.story_of())}
        GROUP BY 1 HAVING gainer > 0 ORDER BY gained DESC, gainer"""
    earlier = f"story = gainer AND report AND +position < {first_position:d}"
    before = view.placements("1", Selection(source=selection.source), earlier, by_story=True)
    kind = "1" if new is None else f"{'NOT' * new} EXISTS {before}"
    query = f"""SELECT gainer, (SELECT count(*) FROM {before}), gained
        FROM (SELECT * FROM ({lately} LIMIT -1) WHERE {kind} {page.sql})"""
    rows = view.db.sql.execute(query, selection.parameters)
    return [(story, count, count + gained) for story, count, gained in rows]


def daily_counts(
    view: View, selection: Selection
) -> Iterator[tuple[str | None, int, int, str | None, int, int]]:
    """For each day, story and outlet: those three with the story's topic, and the articles and reports."""
    query = f"""SELECT day, story, {view.topic_of("counted.story")}, source, articles, reports FROM (
            SELECT date(time, 'unixepoch') AS day, story, source, count(*) AS articles, sum(report) AS reports
            FROM {view.placements("time, story, source, report", selection)} GROUP BY 1, 2, 3
        ) AS counted ORDER BY day, story, source"""
    return view.db.sql.execute(query, selection.parameters)


def topic_of(view: View, story: int) -> int:
    return int(view.db.value(f"SELECT {view.topic_of('?1')}", story))
