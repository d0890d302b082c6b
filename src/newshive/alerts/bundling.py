"""Parts a channel's due alerts into messages, and finds those that the channel refuses."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from newshive.store.alerts import Letter

_MOST_TOGETHER = 200
_MOST_MISSES = 3
"""With so many refused singly and none taken, the fault is likely the channel's."""
_MOST_REFUSALS = 20
"""Of one alert, before its last chance. At the usual back-off they take about seven hours."""
_LAST_TRIES = 3
"""So that a channel that only fails now and then is not taken to refuse the alert."""

Bundle = Sequence[Letter]


class Failure(NamedTuple):
    reason: str
    refusal: bool = False
    """Whether the message itself may be the cause."""
    final: bool = False
    """Whether it is known to be, so that the alert is given up."""


class Report(NamedTuple):
    letters: Bundle
    failure: Failure | None


Send = Callable[[Bundle], Failure | None]
Notify = Callable[[Letter, str], Failure | None]
"""Tells the channel that it keeps refusing this alert, for this reason, in none of the alert's words."""


def deliver(letters: Bundle, fits: Callable[[Bundle], bool], send: Send, notify: Notify) -> Iterator[Report]:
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
        if failure and failure.refusal and bundle[0].refusals + 1 >= _MOST_REFUSALS:
            failure = _last_chance(bundle[0], failure, send, notify)
        yield Report(bundle, failure)
        if failure is None or failure.final:
            working = True
            continue
        misses += 1
        if not failure.refusal or (misses >= _MOST_MISSES and not working):
            if untried := [letter for rest in waiting for letter in rest]:
                yield Report(untried, Failure(failure.reason))
            return


def _last_chance(letter: Letter, refusal: Failure, send: Send, notify: Notify) -> Failure | None:
    """A broken channel may refuse everything for days. Only one that takes the notice is known to work."""
    if notify(letter, refusal.reason) is not None:
        return refusal
    for _ in range(_LAST_TRIES):
        failure = send([letter])
        if not (failure and failure.refusal):
            return failure
    return refusal._replace(final=True)


def _packed(letters: Bundle, fits: Callable[[Bundle], bool]) -> Iterator[Bundle]:
    """Apprise would split a long message too, but would not say which parts had arrived."""
    while letters:
        sizes = range(2, min(len(letters), _MOST_TOGETHER) + 1)
        size = 1 + bisect_left(sizes, True, key=lambda size: not fits(letters[:size]))
        yield letters[:size]
        letters = letters[size:]
