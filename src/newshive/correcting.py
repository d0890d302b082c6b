"""The part of the Python API that is `Newshive.corrections`."""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from newshive import ids
from newshive.catalogue import Catalogue, consulting
from newshive.errors import InputError, NotFoundError
from newshive.listing import Listing
from newshive.moments import to_datetime
from newshive.period import When
from newshive.records import Correction, CorrectionKind
from newshive.sampling import sample
from newshive.store import corrected, corrections, groups, lineage
from newshive.store.corrections import OWN_STORIES, Entry, Order
from newshive.store.database import Database
from newshive.store.selection import Page, Selection
from newshive.store.view import View
from newshive.wording import counted, tamed

_LONGEST_NAME = 200
_TO_FIND, _TO_HOLD = 25, 200
"""How many of a group's articles are named: to find it again, and to hold it together in a merge."""
_ID = re.compile(r"c([0-9]{1,18})")


class Corrections:
    """Each takes effect at once for every reader, also while another process is adding articles."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def rename(self, id: str, name: str) -> Correction:
        """Give a story or topic a name, in place of its headline."""
        name = tamed(" ".join(name.split()))
        if not 0 < len(name) <= _LONGEST_NAME:
            raise InputError(f"A name needs from 1 to {_LONGEST_NAME} characters, and this has {len(name)}.")
        with self._correcting() as catalogue:
            group = _Group(catalogue, id)
            told = f"Renamed {group} to “{name}”"
            return self._log(group.order("rename", told, name=name))

    def merge(self, ids: str | Iterable[str], into: str) -> Correction:
        """Make stories, or topics, part of another, with all that joins them later. `into` keeps its id."""
        with self._correcting() as catalogue:
            kept = _Group(catalogue, into)
            named = [_Group(catalogue, id, kept.level) for id in dict.fromkeys(_each(ids))]
            if not (merged := {group.number: group for group in named if group.number != kept.number}):
                raise InputError(f"That is all one {kept.level} already, {kept.id}. Name another to merge.")
            first, *rest = merged.values()
            told = f"Merged {first}{f' and {len(rest)} more' * bool(rest)} into {kept}"
            return self._log(kept.order("merge", told, named))

    def move(self, keys: str | Iterable[str], to: str | None = None) -> Correction:
        """Move articles, with their reprints, to a story or, without one, to a new story of their own."""
        with self._correcting() as catalogue:
            if not (moved := sorted({catalogue.position(key) for key in _each(keys)})):
                raise InputError("Name the articles to move, such as a150.")
            told = f"Moved {counted(len(moved), 'article')} to"
            target = None if to is None else _Group(catalogue, to, "story")
            if target and not target.holds(moved):
                return self._log(target.order("move", f"{told} {target}", moved=moved))
            if target:
                raise InputError(f"There is nothing to move: {target.id} holds all of that already.")
            story = corrected.home(catalogue.view, "story", moved)
            if story and set(moved) == set(groups.positions(catalogue.view, Selection(story=story))):
                raise InputError(
                    f"That is the whole of {ids.story_id(story)}, and so a story of its own already."
                )
            return self._log(
                Order(kind="move", level="story", description=f"{told} a new story", moved=moved)
            )

    def mute(self, id: str) -> Correction:
        """Keep a story or topic out of listings, briefs and alerts. Search and export still have it."""
        with self._correcting() as catalogue:
            group = _Group(catalogue, id)
            if group.number in catalogue.view.marks[group.level].muted:
                raise InputError(f"{group.id} is muted already.")
            return self._log(group.order("mute", f"Muted {group}"))

    def unmute(self, id: str) -> Correction:
        """Undo whatever mutes this story or topic, and return the last such correction."""
        with self._correcting() as catalogue:
            group = _Group(catalogue, id)
            mutes = [one for one in self.list() if one.kind == "mute" and one.subject == group.id]
            if not mutes and group.record.muted:
                raise InputError(f"{group.id} is muted with its whole topic. Unmute the topic.")
            if not mutes:
                raise InputError(f"{group.id} is not muted.")
            latest, *_ = [self.undo(mute.id) for mute in mutes]
            return latest

    def undo(self, id: str | None = None) -> Correction:
        """Take back a correction, by default the latest in force. The later ones stay."""
        with self._correcting():
            entries = corrections.known(self._db, None)
            entry = _numbered(entries, id)
            if later := [one for one in entries if entry.number in one.order.needs and not one.undone]:
                raise InputError(
                    f"c{later[-1].number} is about the story that c{entry.number} began. Undo that one first."
                )
            corrections.undo(self._db, entry.number, int(time.time()))
            return self._read(entry.number)

    def list(
        self, *, undone: bool = False, as_of: When | None = None, limit: int | None = None, offset: int = 0
    ) -> Listing[Correction]:
        """Those in force, newest first. `undone=True` takes in those that were undone."""
        page = Page(limit, offset)
        with consulting(self._db, as_of) as catalogue:
            entries = [
                one for one in corrections.known(self._db, catalogue.view.cut) if undone or not one.undone
            ]
            shown = page.of(entries[::-1])
            return Listing(Correction, (_record(catalogue.view, entry) for entry in shown))

    @contextmanager
    def _correcting(self) -> Iterator[Catalogue]:
        with self._db.writing(), consulting(self._db) as catalogue:
            yield catalogue

    def _log(self, order: Order) -> Correction:
        corrections.append(self._db, order, int(time.time()))
        return self._read(0)

    def _read(self, number: int) -> Correction:
        """0 is the latest."""
        with consulting(self._db) as catalogue:
            return _record(catalogue.view, corrections.known(self._db, None)[number - 1])


class _Group:
    """A story or topic as it stands when it is corrected."""

    def __init__(self, catalogue: Catalogue, id: str, level: str | None = None) -> None:
        self.level = level or ids.parse(id)[0]
        if self.level not in ("story", "topic"):
            raise InputError(f"{id} is neither a story nor a topic. Those look like s12 and t3.")
        self.number = catalogue.current(id, self.level)
        describe = catalogue.story if self.level == "story" else catalogue.topic
        self.record = describe(self.number, Selection())
        self.id = self.record.id
        self._positions = groups.positions(catalogue.view, Selection.of(self.level, self.number))
        self._side = self._itself(catalogue.view, ids.number(id, self.level)) or self._itself(
            catalogue.view, self.number
        )

    def _itself(self, view: View, number: int) -> list[int]:
        """What names a group without all that corrections brought into it, since those may be undone."""
        if number > OWN_STORIES:
            return [] if corrections.known(view.db, None)[number - OWN_STORIES - 1].undone else [number]
        stored = View(view.db, None)
        own = groups.positions(
            stored, Selection.of(self.level, lineage.successor(stored, self.level, number))
        )
        return list(set(own).intersection(self._positions)) or own

    def __str__(self) -> str:
        return f"“{self.record.label[:80]}”"

    def holds(self, positions: Sequence[int]) -> bool:
        return set(positions).issubset(self._positions)

    def order(
        self,
        kind: CorrectionKind,
        description: str,
        merged: Sequence["_Group"] = (),
        moved: Sequence[int] = (),
        name: str | None = None,
    ) -> Order:
        count = _TO_HOLD if merged else _TO_FIND
        return Order(
            kind=kind,
            level=self.level,
            description=description,
            target=list(sample(self._side, count)),
            merged=[list(sample(other._side, count)) for other in merged],
            moved=list(moved),
            name=name,
        )


def _each(named: str | Iterable[str]) -> Iterable[str]:
    return [named] if isinstance(named, str) else named


def _numbered(entries: Sequence[Entry], id: str | None) -> Entry:
    if id is None:
        for entry in reversed(entries):
            if not entry.undone:
                return entry
        raise NotFoundError("There is no correction to undo.")
    match = _ID.fullmatch(str(id).strip().lower())
    if not (match and 0 < int(match[1]) <= len(entries)):
        raise NotFoundError(f"There is no correction {id}. `newshive corrections` lists them, as c1, c2...")
    if (entry := entries[int(match[1]) - 1]).undone:
        raise InputError(f"{id} was undone already.")
    return entry


def _record(view: View, entry: Entry) -> Correction:
    order, group = entry.order, view.subjects[entry.number]
    return Correction(
        id=ids.correction_id(entry.number),
        time=to_datetime(entry.time),
        kind=order.kind,
        description=order.description,
        subject=(ids.story_id if order.level == "story" else ids.topic_id)(group) if group else None,
        articles=tuple(map(ids.article_key, order.moved)),
        name=order.name,
        undone=entry.undone,
    )
