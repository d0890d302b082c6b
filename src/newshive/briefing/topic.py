"""One topic in depth."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, compress

from newshive import ids
from newshive.briefing.related import related
from newshive.briefing.spans import Ruler
from newshive.catalogue import Catalogue
from newshive.moments import DAY, to_datetime
from newshive.profiles import KeyTurn, Layer, TopicProfile
from newshive.records import Story
from newshive.store import articles, bursts, groups
from newshive.store.selection import WHOLE, Selection

_LAYERS, _TURNS, _BURSTS = 8, 12, 30
_STRETCHES = 12


def topic_profile(catalogue: Catalogue, number: int, chosen: Selection) -> TopicProfile:
    view = catalogue.view
    members = groups.members(view, chosen)
    ruler = Ruler(members.times, catalogue.period(chosen))
    times: dict[int, list[int]] = defaultdict(list)
    for story, time in compress(zip(members.stories, members.times, strict=True), members.reports):
        if time is not None:
            times[story].append(time)

    @cache
    def described(story: int) -> Story:
        return catalogue.story(story, chosen)

    ranked = sorted(times, key=lambda story: (-len(times[story]), story))
    leading = sorted(ranked[:_LAYERS], key=lambda story: min(times[story]))
    layers = [Layer(described(story), ruler.count(times[story])) for story in leading]
    if rest := ranked[_LAYERS:]:
        layers.append(Layer(None, ruler.count(chain.from_iterable(map(times.__getitem__, rest)))))
    raised = bursts.selected(view, chosen, None, False, WHOLE)
    first_bursts = {articles.decision(view, one.burst.position)[0]: ids.burst_id(one.id) for one in raised}
    return TopicProfile(
        topic=catalogue.topic(number, chosen),
        spans=ruler.spans,
        layers=tuple(layers),
        bursts=tuple(map(catalogue.burst, raised[:_BURSTS])),
        turns=_turns({story: sorted(times[story]) for story in ranked}, first_bursts, described),
        related=related(catalogue, number, members),
    )


def _turns(
    times: dict[int, list[int]], first_bursts: dict[int, str], described: Callable[[int], Story]
) -> tuple[KeyTurn, ...]:
    """The largest stories and those that burst, taken so that no busy stretch crowds out the others."""
    weights = {story: len(own) * (2 if story in first_bursts else 1) for story, own in times.items()}
    candidates = sorted(weights, key=lambda story: -weights[story])[: 4 * _TURNS]
    # A lone report is no turn, unless the topic has little else.
    candidates = [story for rank, story in enumerate(candidates) if weights[story] > 1 or rank < 3]
    dates = {story: _busiest_day(times[story]) for story in candidates}
    start, end = min(dates.values(), default=0), max(dates.values(), default=0)
    stretches = {story: (date - start) * _STRETCHES // (end - start + 1) for story, date in dates.items()}
    taken, chosen = Counter[int](), list[int]()
    while candidates and len(chosen) < _TURNS:
        chosen.append(max(candidates, key=lambda story: weights[story] / (1 + taken[stretches[story]])))
        candidates.remove(chosen[-1])
        taken[stretches[chosen[-1]]] += 1
    return tuple(
        KeyTurn(to_datetime(dates[story]), described(story), first_bursts.get(story))
        for story in sorted(chosen, key=dates.__getitem__)
    )


def _busiest_day(times: Sequence[int]) -> int:
    """A story's first report is often a forerunner, days before the event."""
    return times[max(range(len(times)), key=lambda at: bisect_left(times, times[at] + DAY) - at)]
