"""Makes views, and keeps a connection's latest for as long as the file stays the same."""

from dataclasses import dataclass, field
from itertools import count

from newshive.store import corrected, past
from newshive.store.cut import Cut
from newshive.store.database import Database
from newshive.store.memory import Memory
from newshive.store.view import View

_serial = count(1)


@dataclass(slots=True)
class _Kept:
    memory: Memory
    state: tuple[int, ...] = ()
    views: dict[bool, View] = field(default_factory=dict)
    """One of the present, and one of the past."""


def view_of(db: Database, cut: Cut | None = None) -> View:
    """The caller holds a transaction. With no cut, the view is of the present."""
    kept = db.views
    state = _state(db)
    if not isinstance(kept, _Kept) or kept.state[-1:] != state[-1:]:
        # What was read before a rollback may never have happened.
        kept = db.views = _Kept(Memory(db))
    elif kept.state != state:
        kept = db.views = _Kept(kept.memory)
    view = kept.views.get(cut is None)
    if not view or view.cut != cut:
        db.sql.execute(f"PRAGMA temp.user_version = {next(_serial)}")
        kept.memory.catch_up()
        view = View(db, cut, kept.memory)
        view.clear()
        if cut:
            past.rewind(view)
        corrected.apply(view)
        kept.state, kept.views[cut is None] = _state(db), view
    return view


def _state(db: Database) -> tuple[int, ...]:
    # In turn: others' writes, our own, and whether a rollback has taken a view's tables with it.
    return db.value("PRAGMA data_version"), db.sql.total_changes, db.value("PRAGMA temp.user_version")
