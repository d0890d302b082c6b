"""Queries about stories and topics."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress, pairwise

from newshive.moments import DAY, UNDATED
from newshive.store import cut, log
from newshive.store.selection import WHOLE, Page, Selection
from newshive.store.view import View, listed

_YEAR = 366 * DAY


@dataclass(frozen=True, eq=False)
class Members:
    """A group's articles in no order, as a column for each field."""

    positions: list[int]
    times: list[int | None]
    reports: list[int]
    sources: list[str | None]
    stories: list[int]

    @cached_property
    def life(self) -> tuple[int, int] | None:
        times = _dated(self.times)
        return (min(times), max(times)) if times else None

    @cached_property
    def report_times(self) -> list[int]:
        """In order."""
        return sorted(_dated(compress(self.times, self.reports)))

    @cached_property
    def outlets(self) -> int:
        return len(set(self.sources) - {None})

    @cached_property
    def telling(self) -> list[int]:
        """The positions of its reports or, if it has none, of all it has."""
        return list(compress(self.positions, self.reports)) or self.positions


def span(view: View) -> tuple[int | None, int | None]:
    """The first time of any article, and the end of the stream, which a date far ahead does not move."""
    return view.recall(
        "span", lambda: (min(_times(view, "time IS NOT NULL", "time LIMIT 1"), default=None), _end(view))
    )


def _dated(times: Iterable[int | None]) -> list[int]:
    return [time for time in times if time is not None]


def _end(view: View) -> int | None:
    # The clock waits for later articles to bear a date out, so a thin stream goes on past it at its own pace.
    now = cut.clock(view.db, view.position)
    passed = _times(view, "time <= ?", "time DESC LIMIT 12", now)
    stride = max((later - time for later, time in pairwise(passed)), default=_YEAR)
    end = passed[0] if passed else None
    ahead = UNDATED if now is None else now, _horizon(view)
    for time in _times(view, "time > ? AND time <= ?", "time LIMIT 1000", *ahead):
        if end is not None and time - end > max(DAY, 3 * stride):
            break
        end = time
    return end


def _horizon(view: View) -> int:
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


def top_stories(view: View, selection: Selection, page: Page) -> list[int]:
    return _ranked(view, "story", f"({_coverage(view, selection)})", selection, page)


def top_topics(view: View, selection: Selection, page: Page) -> list[int]:
    topics = f"""(SELECT {view.topic_of("covered.story")} AS topic,
        sum(reports) AS reports, sum(originals) AS originals, sum(articles) AS articles
        FROM ({_coverage(view, selection)}) AS covered GROUP BY 1 HAVING topic > 0)"""
    return _ranked(view, "topic", topics, selection, page)


def _coverage(view: View, selection: Selection) -> str:
    """Each story's counts. Only the stories that the view has changed need its slower query."""
    counts = "story, sum(report) AS reports, sum(original = 0) AS originals, count(*) AS articles"
    # Reading the index of stories whole saves a sort. For a short period, that of times is far less to read.
    by_story = selection.topic is not None or _is_wide(view, selection)
    bound = "1" if by_story or selection.until is not None else f"time <= {_horizon(view):d}"
    changed = listed(view.recall("changed", view.changed_stories))
    # The count keeps SQLite from making the tests of a story on each of its articles.
    story = "iif(count(*), story, 0)"
    stored = f"""SELECT {counts} FROM placements INDEXED BY placements_by_{"story" if by_story else "time"}
        WHERE {view.where(replace(selection, muted=True))} AND {bound} AND {view.known} GROUP BY story
        HAVING {story} NOT IN ({changed}) AND {story} > 0 AND {view.audible(selection, story)}"""
    if not changed:
        return stored
    theirs = view.placements("story, report, original", selection, f"story IN ({changed})", by_story=True)
    return f"{stored} UNION ALL SELECT {counts} FROM {theirs} GROUP BY story HAVING {story} > 0"


def _is_wide(view: View, selection: Selection) -> bool:
    """Whether the period holds over a quarter of what is stored, to judge by when articles arrived."""
    if selection.since is None:
        return True
    last = view.position
    if selection.until is not None:
        last = cut.at_time(view.db, selection.until, last).position
    first = cut.at_time(view.db, selection.since - 1, last).position
    return 4 * (last - first) > log.last_position(view.db)


def _ranked(view: View, level: str, groups: str, selection: Selection, page: Page) -> list[int]:
    # Where most articles are routine, the rest are of the same kind and came before it was known as such.
    query = f"""SELECT {level} FROM {groups}
        ORDER BY 3 * reports >= originals DESC, reports DESC, articles DESC, {level} DESC {page.sql}"""
    return view.recall(
        (query, selection), lambda: [group for (group,) in view.db.sql.execute(query, selection.parameters)]
    )


def members(view: View, selection: Selection) -> Members:
    def read() -> Members:
        columns = "position, time, report, source, story"
        parts = [view.db.columns(columns, part, selection.parameters) for part in view.parts(selection)]
        return Members(*(list(chain(*column)) for column in zip(*parts, strict=True)))

    return view.recall(("members", selection), read)


def reports_around(view: View, selection: Selection, middle: int) -> tuple[int, int]:
    """How many of the selected reports are later than that, and how many are not."""
    query = f"""SELECT total(time > :middle), total(time <= :middle)
        FROM {view.placements("time", selection, "report")}"""
    later, earlier = view.db.sql.execute(query, selection.parameters | {"middle": middle}).fetchone()
    return int(later), int(earlier)


def beginning(view: View, story: int) -> int | None:
    query = f"SELECT min(time) FROM {view.placements('time', Selection(story=story))}"
    first: int | None = view.db.sql.execute(query, {"story": story}).fetchone()[0]
    return first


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
