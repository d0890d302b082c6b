"""Groups articles in the order of the log. Nothing here does I/O or reads the wall clock."""

from newshive.methods import Containers, Hive, Method
from newshive.organise.adaptive import AdaptiveOrganiser
from newshive.organise.protocol import Organiser
from newshive.organise.unplaced import Unplaced


def new_organiser(method: Method) -> Organiser:
    if isinstance(method, Containers):
        # Imported only when asked for, because it brings in SciPy.
        from newshive.organise.containers import ContainersOrganiser

        return ContainersOrganiser(method)
    return Unplaced() if isinstance(method, Hive) else AdaptiveOrganiser()
