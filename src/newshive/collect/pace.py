"""When to ask again, and what counts as catching up. These are pure decisions on seconds since 1970."""

from collections.abc import Sequence

from newshive.moments import DAY, HOUR, MINUTE, latest_meant
from newshive.store.sources import Followed

_REVISIT = 30 * MINUTE
PAGE_WAIT = 15 * MINUTE
"""How long a new item waits in its host's queue before it is grouped by its summary."""
FRESH_FIND = 30 * MINUTE
"""An article that foraging finds later than this after its publication counts as catching up."""

_FASTEST, _SLOWEST, _LONGEST_BACK_OFF = 2 * MINUTE, 30 * MINUTE, 2 * HOUR
_OUTPUT_SPAN = 7 * DAY
_HICCUP, _ABSENCE = 30 * MINUTE, 6 * HOUR
_SETTLED, _OLD = 6 * HOUR, 2 * DAY


def output(times: Sequence[int], now: int) -> tuple[int, int]:
    """How many of a source's listed items are recent, and since when."""
    since = max(min(times, default=0), now - _OUTPUT_SPAN)
    # Items that all bear one time, as undated ones do at first, show no rate. They are taken for a day's.
    return sum(time >= since for time in times), min(since, now - (HOUR if len(set(times)) > 1 else DAY))


def items_a_day(source: Followed) -> float | None:
    if source.items_since is None or source.last_success is None:
        return None
    return source.items * DAY / max(source.last_success - source.items_since, HOUR)


def poll_interval(source: Followed) -> int:
    """Two polls for each item that is expected, and twice the wait after each failure."""
    rate = items_a_day(source)
    usual = _FASTEST if rate is None else min(max(DAY / 2 / (rate or 1), _FASTEST), _SLOWEST)
    return int(min(usual * 2 ** min(source.failures, 16), _LONGEST_BACK_OFF))


def is_backfill(source: Followed, published: int | None, now: int) -> bool:
    """Whether an item comes now only because the source is new, was failing or was not being watched."""
    last = source.last_success
    if last is None or now - last > _ABSENCE:
        return True
    # A site that buckles for a moment under breaking news must still count towards the burst.
    return source.failures > 0 and (
        now - last > _HICCUP or published is None or latest_meant(published) < last
    )


def next_look(seen: int, changed: int, now: int) -> int | None:
    """An unchanged article is looked at after half an hour, 2 hours and 8. An edit starts that anew."""
    still = now - changed
    return None if still > _SETTLED or now - seen > _OLD else now + max(_REVISIT, 3 * still)


def look_after_edit(seen: int, looked: int, now: int) -> int | None:
    """When to see the page of an item that its source has changed. Some sources do that at every poll."""
    return None if now - seen > _OLD else max(now, looked + _REVISIT)
