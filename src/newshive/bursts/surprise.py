"""Tests the latest report's kin for coverage well above what their past and the other news predict.

Expectations are shares of the reports around them, so quiet hours and weekends need no model of their own.
"""

from newshive.bursts.kin import Kin
from newshive.bursts.recent import KEPT, Recent, Report, count, covered, since
from newshive.bursts.rise import COMPARED, LOUD, MOST_REPORTS, Rise, likelihood_ratio, priority
from newshive.bursts.vocabulary import Vocabulary
from newshive.compiled import Float, Int, step
from newshive.moments import DAY, HOUR, MINUTE

_WINDOW, _WEEK = 6 * HOUR, 7 * DAY
BASELINE, _LONGEST_BASELINE = _WEEK + _WINDOW, 90 * DAY
LEAST_REPORTS = 3
_LEAST_BASELINE = 30
_ORDINARY_REPORTS = 3.0
"""What a subject with no past is expected to draw in the span of the baseline."""
_LEAD_IN = 20 * MINUTE
"""Added to every span, since reports in one minute are often one batch and say little of a rate."""
_DISTINCT, _REWRITE, _COPY = range(3)
_MOST, _NEARLY_ALL = 0.7, 0.9
"""Of a headline's words."""
_REWRITE_WEIGHT = 0.7
_KNOWN_SHARE = 0.25
"""Reports of which this share belong to an earlier burst raise no new one."""
_BLOCKS = 20


class Past:
    """What the latest report is measured against, by the numbers of reports."""

    oldest: Int
    """The first of the baseline."""
    start: Int
    """The first of the window, in which a burst's reports lie."""
    reports_a_day: Float


@step
def look_back(past: Past, recent: Recent, now: int) -> bool:
    """Returns whether there is a baseline. A thin stream needs longer to show what is usual."""
    past.start = since(recent, now - _WINDOW)
    earliest = since(recent, now - _LONGEST_BASELINE)
    # After an outage, the baseline is the days before it.
    last = recent.clocks[max(past.start - 1, earliest) % KEPT]
    past.oldest = max(min(since(recent, last - BASELINE), past.start - 2 * _LEAST_BASELINE), earliest)
    volume = _volume_before(recent, past.oldest, past.start)
    past.reports_a_day = volume / max((last - recent.clocks[past.oldest % KEPT]) / DAY, 1.0)
    return volume >= _LEAST_BASELINE


@step
def _volume_before(recent: Recent, oldest: int, number: int) -> int:
    """The reports from `oldest` up to `number`, and the backlog that came after it."""
    return int(recent.latest + 1 - oldest - recent.timely + recent.reports[number % KEPT].timely)


@step
def measure(rise: Rise, kin: Kin, recent: Recent, vocabulary: Vocabulary, past: Past, least: float) -> bool:
    """Keeps the best of the spans that end now and begin with one of the kin, if any has `least` evidence."""
    now, dispersion = recent.clocks[recent.latest % KEPT], _dispersion(kin, past)
    taken = known = observed = distinct = tested = rise.observed = 0
    for one in range(kin.count):
        number = kin.numbers[one]
        report, clock = recent.reports[number % KEPT], recent.clocks[number % KEPT]
        if number < past.start:
            break
        if report.burst:
            known += 1
        elif not report.backlog and report.date <= now:
            taken += 1
            kind = _kind(report, rise, observed, recent)
            if kind != _COPY and observed < MOST_REPORTS:
                rise.reports[observed] = number
                observed, distinct = observed + 1, distinct + (kind == _DISTINCT)
        # Reports with one timestamp have no order, as when only the day is known, so a span takes them all.
        tied = one + 1 < kin.count and recent.clocks[kin.numbers[one + 1] % KEPT] == clock
        if tied or observed < LEAST_REPORTS or distinct < 2 or known >= _KNOWN_SHARE * (known + observed):
            continue

        # Spans that differ by under an eighth give much the same.
        if taken <= tested + tested // 8:
            continue

        first, tested = since(recent, clock), taken
        volume = recent.timely - recent.reports[first % KEPT].timely + past.reports_a_day * _LEAD_IN / DAY
        expected = _expected(kin, taken, recent, past, first, volume)
        weight = distinct + _REWRITE_WEIGHT * (observed - distinct)
        # The latest report is there by choice and not by chance, so it is no evidence.
        if likelihood_ratio(weight - 1, expected) >= least * dispersion:
            surprise = likelihood_ratio(weight, expected) / dispersion
            worth = priority(rise, observed, surprise, volume, recent, vocabulary)
            if not rise.observed or worth > rise.priority:
                rise.priority, rise.expected, rise.observed = worth, expected, observed
    return rise.observed > 0


@step
def _kind(report: Report, rise: Rise, observed: int, recent: Recent) -> int:
    """What the report is beside those observed so far."""
    kind = _DISTINCT
    for other in range(max(0, observed - COMPARED), observed):
        later = recent.reports[rise.reports[other] % KEPT]
        mine, theirs = covered(report, later), covered(later, report)
        if min(mine, theirs) >= _NEARLY_ALL:
            return _COPY
        # Outlets that each write up one event often use much the same words.
        if max(mine, theirs) >= (_MOST if report.source == later.source else _NEARLY_ALL):
            kind = _REWRITE
    return kind


@step
def _expected(kin: Kin, taken: int, recent: Recent, past: Past, first: int, volume: float) -> float:
    """In the span from report `first` on, which has that volume and `taken` of the kin."""
    now, topic = recent.clocks[recent.latest % KEPT], recent.topics[recent.latest % KEPT]
    before, that_day, last_week, yesterday = kin.count - taken, -taken, 0, since(recent, now - DAY)
    for one in range(kin.count):
        that_day += kin.numbers[one] >= yesterday
        last_week += abs(now - _WEEK - recent.clocks[kin.numbers[one] % KEPT]) <= _WINDOW
    expected = volume * max(
        (before + _ORDINARY_REPORTS) / _volume_before(recent, past.oldest, first),
        (that_day + 0.5) / (_volume_before(recent, yesterday, first) + 50),
    )
    in_topic = count(recent.topics, topic, past.oldest, first) if topic else 0
    if in_topic - before >= LOUD:
        share = (before + 0.5) / in_topic
        expected = max(expected, share * count(recent.topics, topic, first, recent.latest + 1))
    # What came mostly at this time last week is a weekly fixture, and as much is expected again.
    return max(expected, last_week) if last_week > 1 and 2 * last_week > before else expected


@step
def _dispersion(kin: Kin, past: Past) -> float:
    """Variance over mean of the kin in equal parts of the baseline. A daily market report comes in clumps."""
    width = max((past.start - past.oldest) // _BLOCKS, 1)
    total = squares = run = 0
    block = -1
    for one in range(kin.count):
        age = past.start - 1 - kin.numbers[one]
        if age >= 0:
            block, run = age // width, run + 1 if age // width == block else 1
            squares += 2 * run - 1
            total += 1
    # The 8 keeps a few reports from showing more than they can.
    return max(1.0, 1 + (squares - total * (total + _BLOCKS - 1) / _BLOCKS) / (total + 8))
