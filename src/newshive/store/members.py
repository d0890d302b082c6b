"""The articles of a story or topic, with what listings tell of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

COLUMNS = "position, time, report, source, story"


@dataclass(frozen=True, eq=False)
class Members:
    """A group's articles in no order, as a column for each field."""

    positions: list[int]
    times: list[int | None]
    reports: list[int]
    sources: list[str | None]
    stories: list[int]

    @staticmethod
    def joined(parts: Sequence["Members"]) -> "Members":
        if len(parts) == 1:
            return parts[0]
        whole = Members([], [], [], [], [])
        for part in parts:
            for column, more in zip(whole.columns, part.columns, strict=True):
                column.extend(more)
        return whole

    @cached_property
    def columns(self) -> tuple[list[Any], ...]:
        return self.positions, self.times, self.reports, self.sources, self.stories

    def between(self, since: int | None, until: int | None) -> "Members | None":
        """Any bound leaves out those with no time. None if it is plain that nothing is left."""
        if since is None and until is None:
            return self
        if not self.life:
            return None
        first, last = self.life[0] if since is None else since, self.life[1] if until is None else until
        if self.life[1] < first or last < self.life[0]:
            return None
        if first <= self.life[0] and self.life[1] <= last and self._all_dated:
            return self
        return self._those([time is not None and first <= time <= last for time in self.times])

    def up_to(self, last: int) -> "Members":
        """Those that had arrived by that position."""
        if not self.positions or max(self.positions) <= last:
            return self
        return self._those([position <= last for position in self.positions])

    def _those(self, chosen: list[bool]) -> "Members":
        return Members(*(list(compress(column, chosen)) for column in self.columns))

    @cached_property
    def life(self) -> tuple[int, int] | None:
        times = _dated(self.times)
        return (min(times), max(times)) if times else None

    @cached_property
    def report_times(self) -> list[int]:
        """In order."""
        return sorted(_dated(compress(self.times, self.reports)))

    @cached_property
    def outlets(self) -> int:
        return len(set(self.sources) - {None})

    @cached_property
    def telling(self) -> list[int]:
        """The positions of its reports or, if it has none, of all it has."""
        return list(compress(self.positions, self.reports)) or self.positions

    @cached_property
    def _all_dated(self) -> bool:
        return None not in self.times


def _dated(times: Iterable[int | None]) -> list[int]:
    return [time for time in times if time is not None]
