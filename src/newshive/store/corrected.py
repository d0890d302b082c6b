"""Lays the corrections over the organiser's decisions, in a view.

The organiser never learns of them. So a replay decides as before, undoing one is leaving it out, and they
hold for whatever the placements are by now: after more articles, a reorganisation or a rebuild.
"""

import json
from collections import Counter
from collections.abc import Sequence

from newshive.store import corrections, groups
from newshive.store.corrections import OWN_STORIES, Entry
from newshive.store.selection import Selection
from newshive.store.view import Reshaping, View


def apply(view: View) -> None:
    entries = corrections.known(view.db, view.cut)
    for entry in entries:
        if not entry.undone:
            _EFFECTS[entry.order.kind](view, entry)
    for entry in entries:
        if entry.undone and not entry.order.target:
            view.marks["story"].heirs[OWN_STORIES + entry.number] = home(view, "story", entry.order.moved)


def home(view: View, level: str, positions: Sequence[int]) -> int:
    """The story or topic that holds most of these articles, or 0."""
    return _commonest(_whereabouts(view, level, positions))


def _rename(view: View, entry: Entry) -> None:
    order = entry.order
    if order.name and (group := home(view, order.level, order.target)):
        view.marks[order.level].names[group] = order.name


def _mute(view: View, entry: Entry) -> None:
    if group := home(view, entry.order.level, entry.order.target):
        view.marks[entry.order.level].muted.add(group)


def _merge(view: View, entry: Entry) -> None:
    level = entry.order.level
    sides = [_whereabouts(view, level, named) for named in (entry.order.target, *entry.order.merged)]
    if not (found := list(dict.fromkeys(filter(None, map(_commonest, sides))))):
        return
    (kept, *merged), marks = found, view.marks[level]
    # The articles that were named stay together, even if the organiser has parted them since.
    joining = [member for side in sides for member, group in side if group != kept and member]
    for group in merged:
        if level == "story":
            joining += groups.positions(view, Selection(story=group))
            if not groups.topic_of(view, kept) and (topic := groups.topic_of(view, group)):
                view.refile([(kept, topic)])
        else:
            joining += groups.stories_in(view, group)
        marks.heirs[group] = kept
        marks.reshapings.append(Reshaping(entry.position, entry.time, True, group, kept, entry.number))
        if group in marks.names:
            marks.names.setdefault(kept, marks.names[group])
    (view.move if level == "story" else view.refile)((member, kept) for member in joining)
    if level == "story":
        _note_emptied(view, merged, kept)


def _move(view: View, entry: Entry) -> None:
    order = entry.order
    query = f"""SELECT position FROM placements
        WHERE original > 0 AND original IN (SELECT value FROM json_each(?)) AND {view.known}"""
    moved = order.moved + [reprint for (reprint,) in view.db.sql.execute(query, (json.dumps(order.moved),))]
    before = _whereabouts(view, "story", moved)
    # If the organiser has let go of all the target's articles, they are a story by this correction alone.
    story = home(view, "story", order.target) or OWN_STORIES + entry.number
    if story == OWN_STORIES + entry.number:
        moved += order.target
        if parent := _commonest(before):
            view.refile([(story, groups.topic_of(view, parent))])
            split = Reshaping(entry.position, entry.time, False, story, parent, entry.number)
            view.marks["story"].reshapings.append(split)
    view.move((position, story) for position in moved)
    view.moved_by.update(dict.fromkeys(moved, entry.number))
    _note_emptied(view, sorted({old for _, old in before} - {0, story}), story)


def _note_emptied(view: View, stories: Sequence[int], heir: int) -> None:
    """So that the id of a story or topic that has lost all it had still leads somewhere."""
    for story in stories:
        if not groups.holds_any(view, Selection(story=story)):
            view.marks["story"].heirs[story] = heir
            topic = groups.topic_of(view, story)
            if topic and not groups.holds_any(view, Selection(topic=topic)):
                if groups.topic_of(view, heir):
                    view.marks["topic"].heirs[topic] = groups.topic_of(view, heir)
                else:
                    view.refile([(heir, topic)])


def _whereabouts(view: View, level: str, positions: Sequence[int]) -> list[list[int]]:
    """For each article: itself and its story, or its story and that story's topic."""
    story = view.story_of()
    return view.db.rows(
        f"position, {story}" if level == "story" else f"{story}, {view.topic_of(story)}",
        "json_each(:named) CROSS JOIN placements ON position = value",
        {"named": json.dumps(list(positions))},
    )


def _commonest(whereabouts: Sequence[Sequence[int]]) -> int:
    votes = Counter(group for _, group in whereabouts if group)
    return max(votes, key=votes.__getitem__, default=0)


_EFFECTS = {"rename": _rename, "mute": _mute, "merge": _merge, "move": _move}
