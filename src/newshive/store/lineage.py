"""What became of a story or topic, and what it was made from."""

import json

from newshive import changes
from newshive.store.view import Reshaping, View

_MERGED = {"story": changes.STORY_MERGED, "topic": changes.TOPIC_MERGED}
_SPLIT = {"story": changes.STORY_SPLIT, "topic": changes.TOPIC_SPLIT}


def successor(view: View, level: str, group: int) -> int:
    """The story or topic that holds its articles now, which is itself unless it was merged."""
    query = f"SELECT other FROM changes WHERE kind = ? AND subject = ? AND {view.known}"
    while later := view.marks[level].heirs.get(group) or view.db.value(query, _MERGED[level], group):
        group = later
    return group


def merged_into(view: View, level: str, group: int) -> set[int]:
    """All the ids that lead to it, with its own."""
    query = f"SELECT subject FROM changes WHERE kind = ? AND other = ? AND {view.known}"
    found, unsearched = {group}, [group]
    while unsearched:
        later = unsearched.pop()
        earlier = {one for (one,) in view.db.sql.execute(query, (_MERGED[level], later))}
        earlier.update(one for one, heir in view.marks[level].heirs.items() if heir == later)
        unsearched += earlier - found
        found |= earlier
    # A correction may have sent one elsewhere than the organiser did.
    return {one for one in found if successor(view, level, one) == group}


def history(view: View, level: str, group: int) -> list[Reshaping]:
    """The merges and splits behind it, oldest first."""
    corrected = [
        change
        for change in view.marks[level].reshapings
        if group in (successor(view, level, change.subject), successor(view, level, change.other))
    ]
    parts = sorted({group, *(change.subject for change in corrected if change.merge)})
    return sorted([*_organised(view, level, parts), *corrected], key=lambda change: change.position)


def _organised(view: View, level: str, groups: list[int]) -> list[Reshaping]:
    query = f"""
        WITH RECURSIVE parts (id) AS (
            SELECT value FROM json_each(:groups)
            UNION SELECT subject FROM changes INDEXED BY changes_by_other JOIN parts
                ON kind = :merged AND other = parts.id AND {view.known}
        )
        SELECT position, time, kind = :merged, subject, other FROM changes JOIN placements USING (position)
        WHERE (kind IN (:merged, :split) AND other IN parts OR kind = :split AND subject IN parts)
            AND {view.known}
        ORDER BY number"""
    parameters = {"groups": json.dumps(groups), "merged": _MERGED[level], "split": _SPLIT[level]}
    return [Reshaping(*row) for row in view.db.sql.execute(query, parameters)]
