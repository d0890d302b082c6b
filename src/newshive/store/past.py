"""Undoes, in a view, all that the organiser changed after the view's cut."""

from typing import NamedTuple

from newshive.changes import ARTICLE_MOVED, STORY_FILED, STORY_MERGED, TOPIC_MERGED
from newshive.store.view import View, listed

_ANY = 2**62


class _Merges(NamedTuple):
    then: dict[int, int]
    """Where each group that was merged by the cut led at that point."""
    undone: dict[int, int]
    """Where each group leads now, if that is elsewhere."""


def rewind(view: View) -> None:
    if view.db.value("SELECT 1 FROM changes WHERE kind = ?", ARTICLE_MOVED):
        _rewind_moves(view)
        _rewind_filings(view, _ANY)
    else:
        newest = _newest_story(view)
        _rewind_merges(view, newest)
        _rewind_filings(view, newest)


def _newest_story(view: View) -> int:
    """Stories are numbered as they begin. Any that began after the newest one to last has been merged."""
    lasting = f"SELECT story FROM placements WHERE {view.known} ORDER BY story DESC LIMIT 1"
    query = f"""SELECT max(placed) FROM placements
        WHERE position BETWEEN (SELECT min(+position) FROM placements WHERE story = ({lasting})) AND ?"""
    return view.db.value(query, view.position) or 0


def _rewind_merges(view: View, newest: int) -> None:
    """Where stories only merge, few have to be looked at: those that merged later, and their parts."""
    later = f"kind = {STORY_MERGED} AND subject <= {newest} AND position > {view.position}"
    query = f"""WITH RECURSIVE parts (id, whole) AS (
            SELECT subject, subject FROM changes WHERE {later}
            UNION ALL SELECT subject, whole FROM parts CROSS JOIN changes INDEXED BY changes_by_other
                ON kind = {STORY_MERGED} AND other = id AND {view.known}
        ), heirs (id) AS (
            SELECT other FROM changes WHERE {later}
            UNION SELECT other FROM heirs CROSS JOIN changes ON kind = {STORY_MERGED} AND subject = id
        )
        SELECT position, whole FROM placements INDEXED BY placements_by_story CROSS JOIN parts ON id = placed
        WHERE story IN heirs AND {view.known}"""
    view.move(zip(*view.db.columns("position, whole", f"({query})"), strict=True))


def _rewind_moves(view: View) -> None:
    merges = _merges(view, STORY_MERGED)
    later = f"SELECT subject FROM changes WHERE kind = {ARTICLE_MOVED} AND position > {view.position}"
    last_put = f"""ifnull((SELECT other FROM changes INDEXED BY changes_by_subject
        WHERE kind = {ARTICLE_MOVED} AND subject IN (placements.position, original)
            AND position BETWEEN placements.position AND {view.position}
        ORDER BY number DESC LIMIT 1), placed)"""
    suspects = f"""placements WHERE {view.known} AND (story IN ({listed(set(merges.undone.values()))})
        OR position IN ({later}) OR (original > 0 AND original IN ({later})))"""
    view.move(_differing(view.db.rows(f"position, {last_put}, story", suspects), merges))


def _rewind_filings(view: View, newest: int) -> None:
    merges = _merges(view, TOPIC_MERGED)
    suspects = f"""SELECT subject AS id FROM changes
            WHERE kind IN ({STORY_FILED}, {STORY_MERGED}) AND subject <= {newest}
                AND position > {view.position}
        UNION SELECT story FROM filings
            WHERE topic IN ({listed(set(merges.undone.values()))}) AND story <= {newest}"""
    last_put = f"""ifnull((SELECT other FROM changes WHERE kind = {STORY_FILED} AND subject = id
        AND position <= {view.position} ORDER BY number DESC LIMIT 1), 0)"""
    found = view.db.rows(f"id, {last_put}, {view.topic_of('id')}", f"({suspects})")
    view.refile(_differing(found, merges))


def _merges(view: View, kind: int) -> _Merges:
    then: dict[int, int] = {}
    now: dict[int, int] = {}
    merges = view.db.rows("number, position, subject, other", f"changes WHERE kind = {kind}")
    # From the last merge back, so that each heir's own fate is known already.
    for _, position, subject, other in sorted(merges, reverse=True):
        now[subject] = now.get(other, other)
        if position <= view.position:
            then[subject] = then.get(other, other)
    return _Merges(then, {group: heir for group, heir in now.items() if heir != then.get(group, group)})


def _differing(found: list[list[int]], merges: _Merges) -> list[tuple[int, int]]:
    """From members, where each was last put and where it is now: those that were elsewhere, and where."""
    return [(member, then) for member, put, now in found if (then := merges.then.get(put, put)) != now]
