"""The headers that say when to ask again, and how to ask only for what is new."""

import time
from collections.abc import Mapping
from datetime import UTC

from newshive.dates import read_web_date
from newshive.fetch._records import Validators
from newshive.moments import DAY, MINUTE


def conditions(known: Validators) -> dict[str, str]:
    # Never both: some servers answer 304 if either holds, and leave Last-Modified as it was.
    if known.etag:
        return {"If-None-Match": known.etag}
    if date := _past(known.last_modified):
        return {"If-Modified-Since": date}
    return {}


def validators(headers: Mapping[str, str], kept: Validators) -> Validators:
    etag = headers.get("ETag", "")
    return Validators(
        etag if etag and etag.isprintable() else kept.etag,
        _past(headers.get("Last-Modified") or kept.last_modified),
    )


def retry_after(status: int, headers: Mapping[str, str]) -> float | None:
    """Seconds for which this answer asks to be left alone, up to a day."""
    if status not in (429, 503):
        return None
    text = headers.get("Retry-After", "").strip()
    if text.isdecimal():
        return min(float(text), DAY)
    if until := read_web_date(text, UTC):
        return min(max(0, until - (read_web_date(headers.get("Date"), UTC) or time.time())), DAY)
    return MINUTE if status == 429 else None


def _past(date: str | None) -> str | None:
    """A date in the future would earn a 304 until it came."""
    seconds = read_web_date(date, UTC)
    return date if date and date.isprintable() and seconds and seconds <= time.time() + MINUTE else None
