"""The stream as a whole: how much time its news has covered, and how many outlets write it."""

import math
from typing import Annotated

from newshive.compiled import Float, Int, Ints, step
from newshive.moments import DAY, UNDATED

_OUTLETS_COMPARED = 64
_MEMORY = 1000
_PAPER, _WIRE = 100, 1200
"""Articles a day from one outlet."""
# What is assumed of a stream that gives no dates, or names no outlets.
_SECONDS_PER_ARTICLE = 30
_REPETITION = 0.25


class Stream:
    position: Int
    clock: Int
    date: Int
    elapsed: Int
    """Seconds of news seen so far. It never runs back."""
    repetition: Float
    """How likely two articles are to come from one outlet."""
    volume: Float
    """Its articles, each fading over two days."""
    outlets: Annotated[Ints, f"{_OUTLETS_COMPARED}i8"]


@step
def advance(stream: Stream, position: int, clock: int, date: int, outlet: int) -> None:
    before = stream.elapsed
    if clock == UNDATED:
        stream.elapsed += _SECONDS_PER_ARTICLE
    elif stream.position and stream.clock != UNDATED:
        stream.elapsed += min(clock - stream.clock, 30 * DAY)
        # The clock stands still while older news is added, and that news has a pace of its own.
        if stream.date < date < min(stream.date + DAY, clock - DAY):
            stream.elapsed += date - stream.date
    stream.position, stream.clock, stream.date = position, clock, date
    stream.volume = 1 + stream.volume * math.exp((before - stream.elapsed) / (2 * DAY))
    same = 0
    for at in range(_OUTLETS_COMPARED):
        same += stream.outlets[at] == outlet
    stream.outlets[position % _OUTLETS_COMPARED] = outlet
    repetition = same / _OUTLETS_COMPARED if outlet else _REPETITION
    stream.repetition += (repetition - stream.repetition) / min(position, _MEMORY)


@step
def wire_likeness(stream: Stream) -> float:
    """From 0 for many outlets that write little each, to 1 for a few that write a great deal."""
    daily = stream.repetition * stream.volume * DAY / min(max(stream.elapsed, DAY), 2 * DAY)
    return min(math.log(max(daily / _PAPER, 1.0)) / math.log(_WIRE / _PAPER), 1.0)
