"""What is known of the stream as a whole: how much time its news has covered, and how many outlets write it."""

from typing import Annotated

from newshive.compiled import Float, Int, Ints, step
from newshive.moments import DAY, UNDATED

_OUTLETS_COMPARED = 64
_MEMORY = 1000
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
    outlets: Annotated[Ints, f"{_OUTLETS_COMPARED}i8"]


@step
def advance(stream: Stream, position: int, clock: int, date: int, outlet: int) -> None:
    if clock == UNDATED:
        stream.elapsed += _SECONDS_PER_ARTICLE
    elif stream.position and stream.clock != UNDATED:
        stream.elapsed += min(clock - stream.clock, 30 * DAY)
        # The clock stands still while older news is added, and that news has a pace of its own.
        if stream.date < date < min(stream.date + DAY, clock - DAY):
            stream.elapsed += date - stream.date
    stream.position, stream.clock, stream.date = position, clock, date
    same = 0
    for at in range(_OUTLETS_COMPARED):
        same += stream.outlets[at] == outlet
    stream.outlets[position % _OUTLETS_COMPARED] = outlet
    repetition = same / _OUTLETS_COMPARED if outlet else _REPETITION
    stream.repetition += (repetition - stream.repetition) / min(position, _MEMORY)
