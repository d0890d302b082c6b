"""Groups articles in the order of the log. Nothing here does I/O or reads the wall clock."""

from newshive.methods import Method
from newshive.organise.adaptive import AdaptiveOrganiser
from newshive.organise.protocol import Organiser


def new_organiser(method: Method) -> Organiser:
    return AdaptiveOrganiser()
