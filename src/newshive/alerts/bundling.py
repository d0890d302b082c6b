"""Parts a channel's due alerts into messages, and finds those that the channel refuses."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from newshive.store.alerts import Letter

_MOST_TOGETHER = 200
_MOST_MISSES = 3
"""With so many refused singly and none taken, the fault is likely the channel's."""

Bundle = Sequence[Letter]


class Failure(NamedTuple):
    reason: str
    refusal: bool = False
    """Whether the message itself may be the cause."""


class Report(NamedTuple):
    letters: Bundle
    failure: Failure | None


def deliver(
    letters: Bundle, fits: Callable[[Bundle], bool], send: Callable[[Bundle], Failure | None]
) -> Iterator[Report]:
    """Reports on each letter once, as soon as its fate is known. A refused bundle is tried in halves."""
    # Those refused before go last, or they would use up the misses every time.
    waiting = deque(_packed(sorted(letters, key=lambda letter: letter.refusals), fits))
    misses, working = 0, False
    while waiting:
        bundle = waiting.popleft()
        failure = send(bundle)
        if failure and failure.refusal and (half := len(bundle) // 2):
            waiting.extendleft((bundle[half:], bundle[:half]))
            continue
        yield Report(bundle, failure)
        if failure is None:
            working = True
            continue
        misses += 1
        if not failure.refusal or (misses >= _MOST_MISSES and not working):
            if untried := [letter for rest in waiting for letter in rest]:
                yield Report(untried, Failure(failure.reason))
            return


def _packed(letters: Bundle, fits: Callable[[Bundle], bool]) -> Iterator[Bundle]:
    """Apprise would split a long message too, but would not say which parts had arrived."""
    while letters:
        sizes = range(2, min(len(letters), _MOST_TOGETHER) + 1)
        size = 1 + bisect_left(sizes, True, key=lambda size: not fits(letters[:size]))
        yield letters[:size]
        letters = letters[size:]
