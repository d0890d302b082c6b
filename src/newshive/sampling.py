"""Samples of log positions. None is random, so a listing is the same each time."""

from bisect import bisect_right
from collections.abc import Sequence

_STRIDES = (1, 2, 3, 5, 7, 11, 17, 23, 31, 43, 61, 89, 127, 179, 251, 353, 499, 701, 997, 1409, 1999)


def sample(positions: Sequence[int], count: int) -> Sequence[int]:
    """At most `count`, in order and evenly spread."""
    ordered = sorted(positions)
    return ordered if len(ordered) <= count else [ordered[at * len(ordered) // count] for at in range(count)]


def steady_sample(positions: Sequence[int], count: int) -> Sequence[int]:
    """About `count` or somewhat more, in order.

    It stays nearly the same as a few positions come and go. So a label does not flicker while its group
    grows, and what was worked out for each headline can be used again.
    """
    stride = _STRIDES[max(0, bisect_right(_STRIDES, len(positions) // count) - 1)]
    kept = [position for position in positions if not position % stride]
    return sample(kept, 2 * count) if 2 * len(kept) >= count else sample(positions, count)


def of_the_log(last: int, count: int) -> range:
    """From half of `count` to `count` of all positions. It changes when the log has grown by a sixteenth."""
    stride = 1 << (last // count).bit_length()
    step = stride * 32 if stride > 1 else 1
    return range(1, last // step * step + 1, stride)
