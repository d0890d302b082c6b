"""Makes views, and keeps a connection's last one for as long as the file stays the same."""

from itertools import count

from newshive.store import corrected, past
from newshive.store.cut import Cut
from newshive.store.database import Database
from newshive.store.view import View

_serial = count(1)


def view_of(db: Database, cut: Cut | None = None) -> View:
    """The caller holds a transaction. With no cut, the view is of the present."""
    state, view = db.last_view
    if state != _state(db, cut) or not isinstance(view, View):
        db.sql.execute(f"PRAGMA temp.user_version = {next(_serial)}")
        view = View(db, cut)
        view.clear()
        if cut:
            past.rewind(view)
        corrected.apply(view)
        db.last_view = _state(db, cut), view
    return view


def _state(db: Database, cut: Cut | None) -> tuple[object, ...]:
    # In turn: others' writes, our own, and whether a rollback has taken the view's tables with it.
    return cut, db.value("PRAGMA data_version"), db.sql.total_changes, db.value("PRAGMA temp.user_version")
