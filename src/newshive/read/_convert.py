"""One input's records become rows."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from operator import itemgetter
from typing import Any, NamedTuple

import orjson
from xxhash import xxh3_128_digest

from newshive.dates import AmbiguousDateError, find_zone, read_date, shows_day_first, with_clock
from newshive.errors import InputError
from newshive.read._columns import find_roles
from newshive.read._values import (
    MAX_ROW,
    SEPARATOR,
    TOO_DEEP,
    TOO_LARGE,
    Fields,
    Record,
    also,
    as_text,
    frame,
    mended,
    plain,
)
from newshive.rows import Layout, Problem, Row

_HOST = re.compile(r"(?:(?:[a-z]+:)?//(?:[^/?#]*@)?|(?=www\.))(?:www\.)?([^/:?#\s]+)", re.IGNORECASE)
_WITHDRAWN = "[Removed]"  # NewsAPI keeps the row, with this in each of its fields.
_ROLES = ("id", "url", "source", "title", "text", "published", "clock")


class _Plan(NamedTuple):
    """What can be worked out once for all records that have the same keys."""

    framed_names: bytes
    in_order: Callable[[Fields], Iterable[Any]]
    """Takes a record's values in the order of their names."""
    by_role: Callable[[list[str]], tuple[str, ...]]
    """Takes one of those values for each role. A role with no column takes a blank added at their end."""
    roles: dict[str, str]
    others: list[str]


class _Planner(dict[tuple[str, ...], _Plan]):
    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def __missing__(self, keys: tuple[str, ...]) -> _Plan:
        if len(self) >= 1024:  # Sparse rows can have any number of shapes.
            self.clear()
        names = sorted(keys)
        if mended(names) != names or not all(isinstance(name, str) for name in names):
            raise TypeError(names)
        roles = find_roles(names, self.layout)
        plan = self[keys] = _Plan(
            frame(names),
            itemgetter(*names) if len(names) > 1 else lambda fields: fields.values(),
            itemgetter(*(names.index(roles[role]) if role in roles else -1 for role in _ROLES)),
            roles,
            [name for name in names if name not in roles.values() or name == roles.get("label")],
        )
        return plan


_planner = lru_cache(maxsize=16)(_Planner)
make_row = partial(tuple.__new__, Row)  # Row(...) is a Python call, and twice as slow.


def to_rows(
    records: Iterable[Record],
    path: str,
    layout: Layout,
    report: Callable[[Problem], None],
    reread: Callable[[], Iterable[Record]] | None = None,
) -> Iterator[Row]:
    """Convert records one by one. Only `reread` lets the rest of the input settle an ambiguous date."""
    plans, zone, day_first = _planner(layout), find_zone(layout.timezone), layout.day_first
    last_when, last_published = "", None
    for line, fields, flaw in records:
        if fields is None:
            report(Problem(path, line, flaw or "", skipped=True))
            continue
        kept: list[str] = []

        # Most records hold nothing but sound text, and for those this equals the general way below.
        try:
            plan = plans[tuple(fields)]
            values = plan.in_order(fields)
            cells = [*map(str.strip, values)]
            framed = plan.framed_names + SEPARATOR.join(map(str.encode, values)) + b"\xfe"
            simple = all(cells) and 0 not in framed
        except (TypeError, UnicodeEncodeError):
            simple = False
        if not simple:
            try:
                raw = plain(fields) or {}
            except RecursionError:
                report(Problem(path, line, TOO_DEEP, skipped=True))
                continue
            fields, framed = raw, frame(raw)
            if (0 in framed or 0xED in framed) and (fields := mended(raw)) != raw:  # ED opens a surrogate
                flaw = also(flaw, "bytes that are not text were replaced; save the file as UTF-8")
            plan = plans[tuple(raw)]
            cells = [as_text(value).strip() for value in plan.in_order(fields)]
            kept = [name for name in plan.roles.values() if isinstance(fields[name], dict)]

        cells.append("")
        own_id, url, source, title, text, day, clock = plan.by_role(cells)
        if len(framed) > MAX_ROW or not (title or text) or title == _WITHDRAWN:
            reason = "the article was withdrawn" if title else "the row has no title and no text"
            reason = TOO_LARGE if len(framed) > MAX_ROW else reason
            report(Problem(path, line, also(flaw, reason), skipped=True))
            continue

        when = (clock and day and with_clock(day, clock)) or day
        published = last_published if when == last_when else None  # Neighbours often share their date.
        if when and published is None:
            try:
                published = read_date(when, zone, day_first)
            except AmbiguousDateError:
                day_first = _settle(reread(), plans) if reread else None
                if day_first is None:
                    raise InputError(
                        f"{path}:{line}: the date {day!r} could be day first or month first. "
                        "Say which with --day-first or --month-first."
                    ) from None
                published = read_date(when, zone, day_first)
            last_when, last_published = when, published
            if published is None:
                flaw = also(flaw, f"{when[:60]!r} is not a usable date, so the article is kept without one")
                kept.append(plan.roles["published"])
        elif not when and plan.roles.get("published") in kept:
            flaw = also(flaw, "the date is an object of an unknown form, so the article is kept without one")
        if clock and (published is None or when == day):
            kept.append(plan.roles["clock"])

        if not source and (host := _HOST.match(url)):
            source = host[1].lower()
        extra = None
        if plan.others or kept:
            others = {name: fields[name] for name in plan.others + kept}
            extra = orjson.dumps(others, option=orjson.OPT_SORT_KEYS).decode()
        if flaw:
            report(Problem(path, line, flaw, skipped=False))
        digest = xxh3_128_digest(framed)
        yield make_row(
            (digest, own_id or None, url or None, source or None, title, text, published, extra, None, False)
        )


def _settle(records: Iterable[Record], plans: _Planner) -> bool | None:
    """Find whether an input's dates put the day first; None if they do not say, or disagree."""
    orders = set()
    for _, fields, _ in records:
        texts = {name: value for name, value in (fields or {}).items() if isinstance(value, str)}
        texts = plain(texts) or {}
        if name := plans[tuple(texts)].roles.get("published"):
            orders.add(shows_day_first(texts[name]))
    orders.discard(None)
    return orders.pop() if len(orders) == 1 else None
