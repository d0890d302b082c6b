"""Which recent reports each term was used in, newest first.

Uses are numbered, and a term takes its numbers in blocks. So most steps back stay in one line of the
processor's cache, and a block's first place leads to the term's previous block.
"""

from typing import Annotated

from newshive.compiled import Int, Records, step
from newshive.prefetching import prefetch

_BLOCK = 8
_ROOM = _BLOCK << 18


class Use:
    report: Annotated[int, "u4"]
    """Its number. In a block's first place, this says how far back the previous use is, or is 0."""
    follows: Annotated[int, "i4"]
    """The term before it, or -1."""


class Uses:
    ring: Annotated[Records, (Use, _ROOM)]
    taken: Int


@step
def note(uses: Uses, last: int, report: int, follows: int) -> int:
    """Adds a use to the term whose `last` one is given, or is 0. Returns its number."""
    use = last + 1
    # A block that will soon be overwritten is left unfilled.
    if not last or use % _BLOCK == 0 or uses.taken - last > _ROOM // 2:
        uses.ring[uses.taken % _ROOM].report = uses.taken - last if last and uses.taken - last < _ROOM else 0
        use = uses.taken + 1
        uses.taken += _BLOCK
    uses.ring[use % _ROOM].report, uses.ring[use % _ROOM].follows = report, follows
    return int(use)


@step
def earlier(uses: Uses, use: int, oldest: int) -> int:
    """The same term's use before this one, or 0 if there is none from report `oldest` on."""
    use -= 1
    if use % _BLOCK == 0:
        back = at(uses, use).report
        use -= back
        if not back or uses.taken - use >= _ROOM:
            return 0
        block = use - use % _BLOCK
        prefetch(at(uses, block - at(uses, block).report), 1)
    return use if at(uses, use).report >= oldest else 0


@step
def at(uses: Uses, use: int) -> Use:
    found: Use = uses.ring[use % _ROOM]
    return found
