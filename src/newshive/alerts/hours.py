"""A rule's quiet hours and digest time, which follow the clocks of its zone."""

import re
from datetime import datetime, time, timedelta

from newshive.alerting import Rule
from newshive.dates import find_zone
from newshive.errors import InputError
from newshive.moments import to_datetime, to_seconds

_TIME = re.compile(r"\s*([01]?[0-9]|2[0-3])(?::([0-5][0-9]))?\s*")


def release(rule: Rule, now: int) -> int:
    """When an alert that is raised now goes out."""
    return after_quiet(rule, next_digest(rule, now) if rule.digest else now)


def next_digest(rule: Rule, after: int) -> int:
    return _next(_time(rule.digest or "", "digest", "08:00"), rule.timezone, after)


def after_quiet(rule: Rule, moment: int) -> int:
    if not rule.quiet:
        return moment
    first, _, last = rule.quiet.replace("–", "-").partition("-")
    start, end = (_time(text, "quiet", "22:00-07:00") for text in (first, last))
    if start == end:
        raise InputError("Quiet hours cannot end when they begin. Write them as 22:00-07:00.")
    ending = _next(end, rule.timezone, moment)
    return ending if ending <= _next(start, rule.timezone, moment) else moment


def _next(time_of_day: time, zone: str, after: int) -> int:
    local = to_datetime(after).astimezone(find_zone(zone))
    days = (local.date() + timedelta(days=ahead) for ahead in range(3))
    moments = (to_seconds(datetime.combine(day, time_of_day, local.tzinfo)) for day in days)
    return next(moment for moment in moments if moment > after)


def _time(text: str, setting: str, example: str) -> time:
    if match := _TIME.fullmatch(text):
        return time(int(match[1]), int(match[2] or 0))
    raise InputError(f"{text!r} is not a time of day. Write `{setting}` as {example}.")
