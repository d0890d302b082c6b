"""Lays the corrections over the organiser's decisions, in a view.

The organiser never learns of them. So a replay decides as before, undoing one is leaving it out, and they
hold for whatever the placements are by now: after more articles, a reorganisation or a rebuild.
"""

import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from newshive.store import corrections, groups
from newshive.store.corrections import OWN_STORIES, Entry, own_story
from newshive.store.selection import Selection
from newshive.store.view import Reshaping, View


class _Side(NamedTuple):
    """A group that a correction names, as the organiser has it."""

    group: int
    strays: list[int]
    """The named articles, or for a topic their stories, that the organiser has put elsewhere since."""


def apply(view: View) -> None:
    entries = corrections.known(view.db, view.cut)
    # All are found before any takes effect, or one would be about what another had brought in.
    named = [[_find(view, entry.order.level, side) for side in entry.order.sides] for entry in entries]
    for entry, sides in zip(entries, named, strict=True):
        if not entry.undone:
            _EFFECTS[entry.order.kind](view, entry, sides)
    for entry, (target, *_) in zip(entries, named, strict=True):
        marks, subject = view.marks[entry.order.level], target.group
        if entry.order.moved and not subject:
            subject = OWN_STORIES + entry.number
            if entry.undone:
                marks.heirs[subject] = home(view, "story", entry.order.moved)
        view.subjects[entry.number] = marks.heir(subject)


def home(view: View, level: str, positions: Sequence[int]) -> int:
    """The story or topic that holds most of these articles, or 0."""
    return _commonest(_whereabouts(view, level, positions))


def _find(view: View, level: str, side: list[int]) -> _Side:
    if own_story(side) or not side:
        return _Side(own_story(side), [])
    findings, question = {} if view.cut else view.memory.findings, (level, *side)
    if question not in findings:
        found = _whereabouts(view, level, side)
        group = _commonest(found)
        strays = [member for member, other in found if member and not 0 < other == group]
        stories = {story if level == "story" else member for member, story in found}
        findings[question] = stories, _Side(group, strays)
    answer: _Side = findings[question][1]
    return answer


def _rename(view: View, entry: Entry, sides: list[_Side]) -> None:
    marks = view.marks[entry.order.level]
    if entry.order.name and (group := marks.heir(sides[0].group)):
        marks.names[group] = entry.order.name


def _mute(view: View, entry: Entry, sides: list[_Side]) -> None:
    marks = view.marks[entry.order.level]
    if group := marks.heir(sides[0].group):
        marks.muted.add(group)


def _merge(view: View, entry: Entry, sides: list[_Side]) -> None:
    marks = view.marks[entry.order.level]
    if not (found := list(dict.fromkeys(marks.heir(side.group) for side in sides if side.group))):
        return
    kept, *merged = found
    for group in merged:
        marks.reshapings.append(Reshaping(entry.position, entry.time, True, group, kept, entry.number))
        if group in marks.names:
            marks.names.setdefault(kept, marks.names[group])
    # The articles that were named stay together, even if the organiser has parted them since.
    strays = [member for side in sides for member in side.strays]
    (_merge_stories if entry.order.level == "story" else _merge_topics)(view, kept, merged, strays)


def _merge_stories(view: View, kept: int, merged: list[int], strays: list[int]) -> None:
    for story in merged:
        if not groups.topic_of(view, kept) and (topic := groups.topic_of(view, story)):
            view.refile([(kept, topic)])
        view.merge(story, kept)
    strays = [position for position in strays if position not in view.moved_by]
    robbed = [story for _, story in _whereabouts(view, "story", strays)] if strays else []
    view.move((position, kept) for position in strays)
    _note_emptied(view, [*merged, *robbed], kept)


def _merge_topics(view: View, kept: int, merged: list[int], strays: list[int]) -> None:
    left = {*merged, *(groups.topic_of(view, story) for story in strays)} - {0, kept}
    joining = [story for topic in merged for story in groups.stories_in(view, topic)]
    view.refile((story, kept) for story in [*joining, *strays])
    for topic in left:
        if not groups.holds_any(view, Selection(topic=topic)):
            view.marks["topic"].heirs[topic] = kept


def _move(view: View, entry: Entry, sides: list[_Side]) -> None:
    order, marks, own = entry.order, view.marks["story"], OWN_STORIES + entry.number
    query = f"""SELECT position FROM placements
        WHERE original > 0 AND original IN (SELECT value FROM json_each(?)) AND {view.known}"""
    moved = order.moved + [reprint for (reprint,) in view.db.sql.execute(query, (json.dumps(order.moved),))]
    before = _whereabouts(view, "story", moved)
    # If the organiser has let go of all the target's articles, they are a story by this correction alone.
    story = marks.heir(sides[0].group) or own
    if story == own:
        moved += order.target
        if parent := _commonest(before):
            view.refile([(story, groups.topic_of(view, parent))])
            marks.reshapings.append(Reshaping(entry.position, entry.time, False, story, parent, entry.number))
    else:
        marks.heirs[own] = story  # It may have been such a story for a while, and been corrected as one.
    view.move((position, story) for position in moved)
    view.moved_by.update(dict.fromkeys(moved, entry.number))
    _note_emptied(view, [old for _, old in before], story)


def _note_emptied(view: View, stories: Sequence[int], heir: int) -> None:
    """So that the id of a story or topic that has lost all it had still leads somewhere."""
    for story in sorted(set(stories) - {0, heir}):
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
