"""Dates as people and programs write them, read without a glance at today's date."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from math import floor
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from newshive.errors import InputError

if TYPE_CHECKING:
    from dateutil.parser import parserinfo

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_PLACEHOLDERS = {
    _EPOCH.replace(tzinfo=None),
    _SPREADSHEET_EPOCH,
    datetime(1899, 12, 31),
    datetime(1900, 1, 1),
}

_HOURS_EAST = {
    name: hours
    for hours, names in {
        -10: "HST", -9: "AKST", -8: "PST AKDT", -7: "MST PDT", -6: "CST MDT", -5: "EST CDT", -4: "EDT",
        -3: "BRT ADT", 0: "UTC UT GMT Z WET", 1: "CET MET MEZ BST WEST WAT",
        2: "CEST MEST MESZ EET SAST CAT", 3: "EEST MSK EAT",
        5: "PKT", 5.5: "IST", 7: "ICT WIB", 8: "HKT SGT PHT AWST", 9: "JST KST",
        9.5: "ACST", 10: "AEST", 10.5: "ACDT", 11: "AEDT", 12: "NZST", 13: "NZDT",
    }.items()
    for name in names.split()
}  # fmt: skip
_REGIONS = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
}

_NUMBER = re.compile(r"([0-9]+)(\.[0-9]+)?")
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-./年년] ?(\d\d?) ?[-./月월] ?(\d\d?)(?!\d)[日일.]? ?")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?) ?[-./ ] ?(\d\d?) ?[-./ ] ?(\d{4}|\d\d)(?![\d:])")
_RFC_2822 = re.compile(r"(\w{3}, )?\d\d? \w{3} \d{4} \d\d:\d\d:\d\d (GMT|\+\d{4}|-(?!0000)\d{4})")
_OFFSET_NAME = re.compile(r"(?:GMT|UTC) ?(?=[-+]\d)|(?:(?<=[-+]\d{4})|(?<=[-+]\d\d:\d\d)) (?:[A-Z]+|\(.*\))$")
_WEEKDAY = re.compile(r"^(?!jan|feb|mar\w|apr|may|jun|jul|aug|sep|oct|nov|dec)[^\W\d]+\.?, ?", re.IGNORECASE)
_DOTTED = re.compile(r"\b\d\d?\. ?\d\d?\. ?\d{4}")  # Those who write dots put the day first.
_ODD_CLOCK = re.compile(r"(?<=[ T])(\d\d?)[.h](\d\d)(?:\.(\d\d))?(?![\d.:])")
"""14.30 and 14h30. Both parsers would take the minutes for a fraction, and drop it."""
_COMPACT_CLOCK = re.compile(r"([01]\d|2[0-3])([0-5]\d){1,2}")
_CLOCK = re.compile(r"\d\d?(:\d\d| ?[ap]\.?m)", re.IGNORECASE)


class AmbiguousDateError(Exception):
    """The date reads both day first and month first."""


def find_zone(name: str) -> tzinfo:
    if name == "UTC":
        return UTC
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InputError(
            f"{name!r} is not a known time zone. Give --timezone an IANA name, such as Europe/Berlin."
        ) from None


def read_date(text: str, zone: tzinfo, day_first: bool | None) -> int | None:
    """Return seconds since 1970, or None for a placeholder or a text that is not a whole date."""
    try:
        moment = _iso(text) or _spelled(text, zone, day_first)
    except (ValueError, ArithmeticError):
        return None
    year = moment.year
    if year <= 1970 and (year == 1 or moment.replace(tzinfo=None) in _PLACEHOLDERS):
        return None
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=zone)
    return None if year == 9999 else floor((moment - _EPOCH).total_seconds()) or None


def read_web_date(text: str | None, zone: tzinfo) -> int | None:
    """Read a feed's or a page's date. Nobody can be asked which way 03/04/2024 goes, so that is None."""
    # Servers write the weekday in their own language, and it adds nothing.
    text = _WEEKDAY.sub("", (text or "").strip()).replace("Etc/GMT", "GMT")
    if len(text) < 8 and text.isdecimal():  # It would pass for a spreadsheet's count of days.
        return None
    try:
        return read_date(text, zone, True if _DOTTED.search(text) else None) if text else None
    except AmbiguousDateError:
        return None


def with_clock(day: str, clock: str) -> str | None:
    """Join a date column to a time column, unless they are something else."""
    day = day.removesuffix("T00:00:00")
    is_clock = _CLOCK.match(clock) or _ODD_CLOCK.match(f" {clock}", 1) or _COMPACT_CLOCK.fullmatch(clock)
    return f"{day} {clock}" if is_clock and not _CLOCK.search(day) else None


def shows_day_first(text: str) -> bool | None:
    """Tell which order a date such as 25/03/2024 proves, if it proves one."""
    if match := _YEAR_LAST.search(text):
        first, second = int(match[1]), int(match[2])
        if 0 < min(first, second) <= 12 < max(first, second) <= 31:
            return first > second
    return None


def _iso(text: str) -> datetime | None:
    # fromisoformat alone would find a date in an epoch number, and take any character for the T.
    if text[4:11:3] not in ("--T", "-- ", "--") or text[13:14] == ".":
        return None
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def _spelled(text: str, zone: tzinfo, day_first: bool | None) -> datetime:
    if len(text) > 100:
        raise ValueError(text)
    if number := _NUMBER.fullmatch(text):
        return _numeric(number[1], float(text))
    if _RFC_2822.fullmatch(text):  # Feeds are full of these, and dateutil is far slower.
        from email.utils import parsedate_to_datetime

        return parsedate_to_datetime(text)
    # dateutil reads GMT+7 the POSIX way, as seven hours west, and refuses a name after an offset.
    text = _OFFSET_NAME.sub("", " ".join(text.split()))
    if match := _YEAR_FIRST.search(text):
        text = _respelled(match, *map(int, match.groups()))
    elif match := _YEAR_LAST.search(text):
        first, second, year = map(int, match.groups())
        if day_first is None and first != second and 0 < first <= 12 and 0 < second <= 12:
            raise AmbiguousDateError
        day, month = (first, second) if day_first or (day_first is None and first > 12) else (second, first)
        text = _respelled(match, _full_year(year) if len(match[3]) == 2 else year, month, day)
    text = _ODD_CLOCK.sub(lambda clock: ":".join(filter(None, clock.groups())), text)
    return _iso(text) or _worded(text, zone)


def _respelled(match: re.Match[str], year: int, month: int, day: int) -> str:
    # Checked here, because dateutil would swap an impossible month with the day.
    iso = datetime(year, month, day).date().isoformat()
    return f"{match.string[: match.start()]}{iso} {match.string[match.end() :].lstrip(' ,T')}".strip()


def _numeric(digits: str, number: float) -> datetime:
    if len(digits) in (8, 12, 14) and digits.startswith(("18", "19", "20")):
        return datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}")
    if 20_000 <= number < 80_000:  # a spreadsheet's count of days, from 1954 to 2119
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**8 <= (seconds := int(digits) // per_second) < 10**10:
            return _EPOCH + timedelta(seconds=seconds)
    raise ValueError(digits)


def _worded(text: str, zone: tzinfo) -> datetime:
    from dateutil.parser import parse

    def find(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        return None if name is None else _abbreviated(name, zone)

    # dateutil fills what is missing from a default, so only a whole date comes out the same from two.
    first, second = (
        parse(text, _vocabulary(), default=default, tzinfos=find)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 15))
    )
    if first != second:
        raise ValueError(text)
    return first


@lru_cache(maxsize=256)
def _abbreviated(name: str, zone: tzinfo) -> tzinfo:
    # CST is also China's and IST also Ireland's, so the user's own zone has the first say.
    for month in (1, 7):
        local = datetime(2020, month, 1, tzinfo=zone)
        if local.tzname() == name:
            return timezone(local.utcoffset() or timedelta())
    if name in _REGIONS:
        return ZoneInfo(_REGIONS[name])
    if name in _HOURS_EAST:
        return timezone(timedelta(hours=_HOURS_EAST[name]))
    raise ValueError(name)


def _full_year(year: int) -> int:
    return year + (2000 if year < 69 else 1900)


@cache
def _vocabulary() -> "parserinfo":
    from dateutil.parser import parserinfo

    class FixedCentury(parserinfo):
        """dateutil's own choice of century moves with today's date."""

        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if century_specified or year > 99 else _full_year(year)

    return FixedCentury()
