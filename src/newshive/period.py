"""The `since` and `until` of a listing."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from newshive.errors import InputError
from newshive.moments import DAY, HOUR, MINUTE, to_seconds

When = str | date | timedelta
"""A moment, a day, or a time before the end of the stream: "2014-10-23T19:30", "2014-10-23" or "24h"."""

RECENT = "31d"
ALL = "all"
"""As `since`, it lifts the bound, as None does."""

_UNITS = {"m": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY}
_DURATION = re.compile(r"([0-9]{1,6}(?:\.[0-9]+)?) ?([mhdw])")


def bounds(
    since: When | None, until: When | None, end_of_stream: int | None
) -> tuple[int | None, int | None]:
    """The first and last second, both included. A duration in `since` counts back from a fixed `until`."""
    start, stop = None if since == ALL else _read(since), _read(until)
    last = _second(stop, end_of_stream, time.max)
    first = _second(start, last if isinstance(stop, date) else end_of_stream, time.min)
    if first is not None and last is not None and first > last:
        raise InputError(f"The period ends ({until}) before it begins ({since}). Give an earlier `since`.")
    return first, last


def last_second(when: When, end_of_stream: int | None) -> int | None:
    return _second(_read(when), end_of_stream, time.max)


def _read(when: When | None) -> date | timedelta | None:
    if when is None or isinstance(when, date | timedelta):
        return when
    text = str(when).strip()
    if duration := _DURATION.fullmatch(text.lower()):
        return timedelta(seconds=float(duration[1]) * _UNITS[duration[2]])
    for kind in (date, datetime):
        with suppress(ValueError):
            return kind.fromisoformat(text)
    raise InputError(
        f"{when!r} is not a time. Write 2014-10-23 or 2014-10-23T19:30, or a duration: 90m, 24h, 7d, 2w."
    )


def _second(when: date | timedelta | None, end: int | None, time_of_day: time) -> int | None:
    if isinstance(when, timedelta):
        return None if end is None else end - int(when.total_seconds())
    if when is None:
        return None
    return to_seconds(when if isinstance(when, datetime) else datetime.combine(when, time_of_day))
