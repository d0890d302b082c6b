"""The geometry of the charts. Templates draw it as SVG, so that labels are escaped like any other text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from itertools import count

_TICKS = 8
_TICK_MINUTES = (1, 5, 15, 30, 60, 120, 180, 360, 720, 1440, 2880, 5760, 10_080)


@dataclass(frozen=True, slots=True)
class Series:
    label: str
    counts: Sequence[float]
    colour: int
    link: str | None = None


@dataclass(frozen=True, slots=True)
class Bar:
    """Lengths are percentages of the plot, from its top left."""

    x: float
    y: float
    width: float
    height: float
    count: float


@dataclass(frozen=True, slots=True)
class Stacked:
    layers: list[tuple[Series, list[Bar]]]
    levels: list[tuple[float, int]]


def stacked(series: Sequence[Series]) -> Stacked:
    spans = max((len(each.counts) for each in series), default=0)
    highest = max(map(sum, zip(*(each.counts for each in series), strict=True)), default=0)
    step = next(step for power in count() for n in (1, 2, 5) if 4 * (step := n * 10**power) >= highest)
    top = step * max(1, -int(-highest // step))
    below = [0.0] * spans
    layers = []
    for each in series:
        bars = []
        for at, value in enumerate(each.counts):
            below[at] += value
            if value:
                box = (at + 0.08) / spans, 1 - below[at] / top, 0.84 / spans, value / top
                x, y, width, height = (round(100 * share, 2) for share in box)
                bars.append(Bar(x, y, width, height, value))
        layers.append((each, bars))
    return Stacked(layers, [(100 - 100 * level / top, level) for level in range(step, top + 1, step)])


def sparkline(counts: Sequence[int]) -> str:
    """A path in a box of 4 units for each count by 20, scaled to its own peak."""
    peak = max(counts, default=0)
    return "".join(f"M{4 * at} 20v-{2 + 18 * n / peak:.1f}h3V20z" for at, n in enumerate(counts) if n)


def along(moment: datetime, first: datetime, last: datetime) -> float:
    return round(100 * ((moment - first) / (last - first)), 2) if last > first else 0


def time_ticks(first: datetime, last: datetime, zone: tzinfo) -> list[tuple[float, str, bool]]:
    """Round times in the reader's zone: each one's place, its label, and whether a phone leaves it out."""
    try:
        ticks = enumerate(_round_times(first.astimezone(zone), last.astimezone(zone)))
        return [
            (along(tick, first, last), label, n % 2 == 1)
            for n, (tick, label) in ticks
            if first <= tick <= last
        ]
    except (OverflowError, ValueError):  # at the ends of the calendar
        return []


def _round_times(first: datetime, last: datetime) -> Iterator[tuple[datetime, str]]:
    wanted = (last - first) / _TICKS
    tick = first.replace(hour=0, minute=0, second=0, microsecond=0)
    if minutes := next((each for each in _TICK_MINUTES if timedelta(minutes=each) >= wanted), None):
        while tick <= last:
            yield tick, f"{tick:%H:%M}" if tick.hour or tick.minute else f"{tick.day} {tick:%b}"
            tick += timedelta(minutes=minutes)
    else:
        months = wanted.days // 30 + 1
        months = months if months <= 4 else 6 if months <= 6 else 12 * -(-months // 12)
        for month in range(12 * first.year, 12 * last.year + last.month, months):
            tick = tick.replace(month // 12, month % 12 + 1, 1)
            yield tick, f"{tick:%b}" if month % 12 else str(tick.year)
