"""Queries about stories and topics."""

from collections.abc import Iterator
from itertools import compress, pairwise
from typing import NamedTuple

from newshive.moments import DAY, UNDATED
from newshive.store.cut import clock
from newshive.store.selection import WHOLE, Page, Selection
from newshive.store.view import View

_YEAR = 366 * DAY


class Members(NamedTuple):
    """A group's articles in no order, as a column for each field."""

    positions: list[int]
    times: list[int | None]
    reports: list[int]
    sources: list[str | None]
    stories: list[int]

    @property
    def telling(self) -> list[int]:
        """The positions of its reports or, if it has none, of all it has."""
        return list(compress(self.positions, self.reports)) or self.positions


def span(view: View) -> tuple[int | None, int | None]:
    """The first time of any article, and the end of the stream, which a date far ahead does not move."""
    if "span" not in view.memo:
        first = _times(view, "time IS NOT NULL", "time LIMIT 1")
        view.memo["span"] = min(first, default=None), _end(view)
    found: tuple[int | None, int | None] = view.memo["span"]
    return found


def _end(view: View) -> int | None:
    # The clock waits for later articles to bear a date out, so a thin stream goes on past it at its own pace.
    now = clock(view.db, view.position)
    passed = _times(view, "time <= ?", "time DESC LIMIT 12", now)
    stride = max((later - time for later, time in pairwise(passed)), default=_YEAR)
    end = passed[0] if passed else None
    for time in _times(view, "time > ?", "time LIMIT 1000", UNDATED if now is None else now):
        if end is not None and time - end > max(DAY, 3 * stride):
            break
        end = time
    return end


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


def top_stories(view: View, selection: Selection, page: Page) -> list[int]:
    return _ranked(view, "story", f"({_coverage(view, selection)})", selection, page)


def top_topics(view: View, selection: Selection, page: Page) -> list[int]:
    topics = f"""(SELECT {view.topic_of("covered.story")} AS topic,
        sum(reports) AS reports, sum(originals) AS originals, sum(articles) AS articles
        FROM ({_coverage(view, selection)}) AS covered GROUP BY 1 HAVING topic > 0)"""
    return _ranked(view, "topic", topics, selection, page)


def _coverage(view: View, selection: Selection) -> str:
    # The plus keeps SQLite on the index of times, so that the cost follows the window and not the archive.
    by = "story" if selection.since is None or selection.topic else "+story"
    return f"""SELECT story, sum(report) AS reports, sum(original = 0) AS originals, count(*) AS articles
        FROM {view.placements("story, report, original", selection)} GROUP BY {by} HAVING story > 0"""


def _ranked(view: View, level: str, groups: str, selection: Selection, page: Page) -> list[int]:
    # Where most articles are routine, the rest are of the same kind and came before it was known as such.
    query = f"""SELECT {level} FROM {groups}
        ORDER BY 3 * reports >= originals DESC, reports DESC, articles DESC, {level} DESC {page.sql}"""
    return [group for (group,) in view.db.sql.execute(query, selection.parameters)]


def members(view: View, selection: Selection) -> Members:
    columns = "position, time, report, source, story"
    return Members(*view.db.columns(columns, view.placements(columns, selection), selection.parameters))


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
    lately = view.placements("story", selection, f"report AND position >= {first_position:d}")
    earlier = view.placements("1", selection, f"story = gainer AND report AND +position < {first_position:d}")
    before = f"(SELECT count(*) FROM {earlier})"
    query = f"""SELECT gainer, {before}, {before} + gained FROM (
            SELECT story AS gainer, count(*) AS gained FROM {lately} GROUP BY +story HAVING story > 0
            ORDER BY gained DESC, story LIMIT -1
        ) WHERE {"1" if new is None else f"{'NOT' * new} EXISTS {earlier}"} {page.sql}"""
    return view.db.sql.execute(query, selection.parameters).fetchall()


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
