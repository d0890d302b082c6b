"""What became of a story or topic, and what it was made from."""

from newshive import changes
from newshive.store.view import View

_MERGED = {"story": changes.STORY_MERGED, "topic": changes.TOPIC_MERGED}
_SPLIT = {"story": changes.STORY_SPLIT, "topic": changes.TOPIC_SPLIT}


def successor(view: View, level: str, group: int) -> int:
    """The story or topic that holds its articles now, which is itself unless it was merged."""
    query = f"SELECT other FROM changes WHERE kind = ? AND subject = ? AND {view.known}"
    while later := view.marks[level].heirs.get(group) or view.db.value(query, _MERGED[level], group):
        group = later
    return group


def history(view: View, level: str, group: int) -> list[tuple[int, int | None, bool, int, int]]:
    """The changes behind it, oldest first: position, time, whether a merge, subject and other."""
    query = f"""
        WITH RECURSIVE parts (id) AS (
            VALUES (:group)
            UNION SELECT subject FROM changes JOIN parts ON kind = :merged AND other = id AND {view.known}
        )
        SELECT position, time, kind = :merged, subject, other FROM changes JOIN placements USING (position)
        WHERE (kind IN (:merged, :split) AND other IN parts OR kind = :split AND subject IN parts)
            AND {view.known}
        ORDER BY number"""
    return view.db.sql.execute(
        query, {"group": group, "merged": _MERGED[level], "split": _SPLIT[level]}
    ).fetchall()
