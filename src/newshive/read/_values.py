"""Field values in a form that is the same whichever format or library they came through."""

import math
import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

MAX_ROW = 16 * 2**20
MAX_DEPTH = 64
MAX_PARTS = 10**6
MAX_COLUMNS = 2**14  # as in a spreadsheet
TOO_LARGE = f"the row is larger than the limit of {MAX_ROW >> 20} MB"
TOO_INTRICATE = f"the row has more than the limit of {MAX_PARTS:,} values"
TOO_DEEP = f"the row is nested deeper than the limit of {MAX_DEPTH} levels"
TOO_WIDE = f"the row has more than the limit of {MAX_COLUMNS:,} columns"

Fields = Mapping[str, Any]
Record = tuple[int, Fields | None, str | None]
"""What a format's reader yields: the line, its fields unless it was unreadable, and what is wrong with it."""

# UTF-8 never uses the bytes from F8 up, so no text can pass for framing.
SEPARATOR = b"\xff"

_NAMING = ("name", "title", "rendered", "href", "id", "$date", "$numberLong", "$oid")
_SURROGATE = re.compile("[\ud800-\udfff]")


def also(flaw: str | None, reason: str) -> str:
    return f"{flaw}; {reason}" if flaw else reason


def safe(text: str) -> str:
    """Replace NUL, which ends a string in SQLite, and lone surrogates, which cannot be encoded."""
    return _SURROGATE.sub("\ufffd", text).replace("\0", " ")


def plain(value: Any, depth: int = 0) -> Any:
    """Return the value in JSON's types, without its empty members, or None if it is empty itself."""
    if value is None:
        return None
    if isinstance(value, str):
        return str.__str__(value) if value.strip() else None
    if isinstance(value, int):
        return value if abs(value) < 2**63 else str(value)
    if isinstance(value, float | Decimal):
        if not math.isfinite(value):
            return None
        # Spreadsheets, and frames with gaps, hold whole numbers as floats.
        return plain(int(value)) if value == int(value) else float(value)
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, Mapping):
        members = ((name, plain(member, depth + 1)) for name, member in value.items())
        return {safe(str(name)): member for name, member in members if member is not None} or None
    if isinstance(value, list | tuple):
        return [plain(item, depth + 1) for item in value] or None
    if isinstance(value, set | frozenset):
        return plain(sorted(value, key=str), depth)
    if isinstance(value, bytes):
        return plain(value.decode(errors="surrogateescape"))
    if type(value).__name__ in ("NAType", "NaTType"):  # pandas's blanks, known without importing it
        return None
    if isinstance(value, datetime):
        # Polars turns offsets into UTC, and pandas's own isoformat adds nanoseconds.
        movable = value.tzinfo and 1 < value.year < 9999
        return datetime.isoformat(value.astimezone(UTC) if movable else value)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return plain(value.total_seconds())
    if hasattr(value, "tolist"):  # NumPy
        return plain(value.tolist(), depth + 1)
    return plain(str(value))


def frame(value: Any) -> bytes:
    """Spell out a plain value for hashing. Digests are stored, so this spelling must never change."""
    if isinstance(value, dict):
        names = sorted(value)
        return frame(names) + SEPARATOR.join([frame(value[name]) for name in names]) + b"\xfe"
    if isinstance(value, list):
        return b"\xfc" + SEPARATOR.join(map(frame, value)) + b"\xfd"
    return b"\xfb" if value is None else as_text(value).encode(errors="surrogatepass")


def as_text(value: Any) -> str:
    """Return the text that a plain value stands for."""
    if isinstance(value, dict):  # NewsAPI's source, WordPress's title, an Atom link, MongoDB's date
        return as_text(next(filter(None, map(value.get, _NAMING)), None))
    if isinstance(value, list):  # paragraphs
        return "\n".join(filter(None, map(as_text, value)))
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else str(value)


def mended(value: Any) -> Any:
    """Return a plain value with all its strings made safe."""
    if isinstance(value, dict):
        return {name: mended(member) for name, member in value.items()}
    if isinstance(value, list):
        return [mended(item) for item in value]
    return safe(value) if isinstance(value, str) else value
