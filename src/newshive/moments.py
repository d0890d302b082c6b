"""Stream time: whole seconds since 1970 in UTC."""

from datetime import UTC, datetime, time, timedelta, tzinfo

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
LATE = 6 * HOUR
"""An article that is older than this on arrival is no longer news."""
UNDATED = -(2**62)
"""Stands for a missing time in arrays. It is earlier than any real one."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def to_datetime(seconds: int) -> datetime:
    # `datetime.fromtimestamp` fails before 1970 on Windows, and archives go back further.
    return _EPOCH + timedelta(seconds=seconds)


def latest_meant(date: int) -> int:
    """A date at exactly midnight stands for its whole day, since many sources give no time."""
    return date if date % DAY else date + DAY


def latest_meant_in(zone: tzinfo, date: int) -> int:
    """A day's last second for its midnight in this zone, which `latest_meant` could not tell from a time.

    >>> from zoneinfo import ZoneInfo
    >>> tokyo = ZoneInfo("Asia/Tokyo")
    >>> to_datetime(latest_meant_in(tokyo, to_seconds(datetime(2031, 3, 10, tzinfo=tokyo)))).isoformat()
    '2031-03-10T14:59:59+00:00'
    """
    if not date % DAY or (local := to_datetime(date).astimezone(zone)).time() != time.min:
        return date
    return to_seconds(local + timedelta(days=1)) - 1


def to_seconds(moment: datetime) -> int:
    """A moment with no zone is taken as UTC."""
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(seconds=1)
