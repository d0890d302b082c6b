"""Undoes, in a view, all that the organiser changed after the view's cut."""

from typing import NamedTuple

from newshive.changes import ARTICLE_MOVED, STORY_FILED, STORY_MERGED, TOPIC_MERGED
from newshive.store.view import View, listed


class _Merges(NamedTuple):
    then: dict[int, int]
    """Where each group that was merged by the cut led at that point."""
    undone: dict[int, int]
    """Where each group leads now, if that is elsewhere."""


def rewind(view: View) -> None:
    _rewind_articles(view, _merges(view, STORY_MERGED))
    _rewind_filings(view, _merges(view, TOPIC_MERGED))


def _merges(view: View, kind: int) -> _Merges:
    then: dict[int, int] = {}
    now: dict[int, int] = {}
    # From the last merge back, so that each heir's own fate is known already.
    for _, position, subject, other in sorted(
        zip(
            *view.db.columns("number, position, subject, other", f"changes WHERE kind = {kind}"), strict=True
        ),
        reverse=True,
    ):
        now[subject] = now.get(other, other)
        if position <= view.position:
            then[subject] = then.get(other, other)
    return _Merges(then, {group: heir for group, heir in now.items() if heir != then.get(group, group)})


def _rewind_articles(view: View, merges: _Merges) -> None:
    suspects, last_put = f"story IN ({listed(set(merges.undone.values()))})", "placed"
    if view.db.value("SELECT 1 FROM changes WHERE kind = ?", ARTICLE_MOVED):
        later = f"SELECT subject FROM changes WHERE kind = {ARTICLE_MOVED} AND position > {view.position}"
        suspects += f" OR position IN ({later}) OR (original > 0 AND original IN ({later}))"
        last_put = f"""ifnull((SELECT other FROM changes INDEXED BY changes_by_subject
            WHERE kind = {ARTICLE_MOVED} AND subject IN (placements.position, original)
                AND position BETWEEN placements.position AND {view.position}
            ORDER BY number DESC LIMIT 1), placed)"""
    else:
        suspects += f" AND placed IN ({listed(merges.undone)})"
    found = view.db.columns(
        "position, put, story",
        f"(SELECT position, {last_put} AS put, story FROM placements WHERE {view.known} AND ({suspects}))",
    )
    view.move(_differing(found, merges))


def _rewind_filings(view: View, topics: _Merges) -> None:
    # Stories are numbered as they begin, so this spares us those that had not.
    newest = max(
        view.db.value(f"SELECT story FROM placements WHERE {view.known} ORDER BY story DESC LIMIT 1") or 0,
        view.db.value("SELECT max(story) FROM moved") or 0,
    )
    suspects = f"""SELECT subject AS id FROM changes
            WHERE kind IN ({STORY_FILED}, {STORY_MERGED}) AND subject <= {newest}
                AND position > {view.position}
        UNION SELECT story FROM filings
            WHERE topic IN ({listed(set(topics.undone.values()))}) AND story <= {newest}"""
    last_put = f"""ifnull((SELECT other FROM changes WHERE kind = {STORY_FILED} AND subject = id
        AND position <= {view.position} ORDER BY number DESC LIMIT 1), 0)"""
    found = view.db.columns(
        "id, put, topic",
        f"(SELECT id, {last_put} AS put, {view.topic_of('id')} AS topic FROM ({suspects}))",
    )
    view.refile(_differing(found, topics))


def _differing(found: list[list[int]], merges: _Merges) -> list[tuple[int, int]]:
    """From members, where each was last put and where it is now: those that were elsewhere, and where."""
    return [
        (member, then)
        for member, put, now in zip(*found, strict=True)
        if (then := merges.then.get(put, put)) != now
    ]
