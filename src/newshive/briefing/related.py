"""Related topics: those that a topic's articles nearly joined, if their headlines share telling words."""

import math
from collections import Counter

from newshive.catalogue import Catalogue
from newshive.profiles import Related
from newshive.sampling import sample
from newshive.store import articles, groups, lineage
from newshive.store.members import Members
from newshive.store.selection import Selection

_ASKED, _CANDIDATES, _SHOWN = 400, 6, 5
_LEAST_LIKENESS = 0.1


def related(catalogue: Catalogue, number: int, members: Members) -> tuple[Related, ...]:
    view = catalogue.view
    votes = Counter[int]()
    for story, count in sorted(Counter(articles.runners_up(view, sample(members.telling, _ASKED))).items()):
        votes[groups.topic_of(view, lineage.successor(view, "story", story))] += count
    for passed in (0, number, *view.marks["topic"].muted):
        del votes[passed]
    own = catalogue.labeller.weights(catalogue.headlines(members))
    found = []
    for other, _ in votes.most_common(_CANDIDATES):
        if not (headlines := catalogue.headlines(groups.members(view, Selection(topic=other)))):
            continue
        theirs = catalogue.labeller.weights(headlines)
        shared = {unit: weight * theirs[unit] for unit, weight in own.items() if unit in theirs}
        likeness = sum(shared.values()) / (math.hypot(*own.values()) * math.hypot(*theirs.values()) or 1)
        if likeness >= _LEAST_LIKENESS:
            most = max(shared.values())
            _, words = catalogue.labeller.label_among(
                headlines, {unit for unit in shared if shared[unit] > most / 4}
            )
            found.append((likeness, Related(catalogue.topic(other, Selection()), words[:3])))
    return tuple(one for _, one in sorted(found, key=lambda pair: -pair[0])[:_SHOWN])
