"""Which new cluster carries on which old group. The paper leaves this open, and ids must last."""

import math
from collections import Counter
from itertools import compress
from typing import NamedTuple

import numpy as np

from newshive.compiled import Flags, Ints

_LEAST_OVERLAP = 1 / 3
"""Of shared articles to the geometric mean of both sizes, so that leftovers cannot name a new subject."""


class Succession(NamedTuple):
    ids: Ints
    """Of each cluster."""
    sizes: Ints
    """Each cluster's articles, with the forgotten ones of the group that it carries on."""
    born: list[int]
    """The clusters that got a new id."""
    parents: dict[int, int]
    """For a new id, the old group that most of its articles came from."""
    heirs: dict[int, int]
    """For an old group that has lost every article, the one that took the most."""


def succeed(
    before: Ints, clusters: Ints, old_sizes: dict[int, int], next_id: int, may_carry: Flags | None = None
) -> Succession:
    """`before` is each article's old group, or 0. Only articles that `may_carry` pass their group's id on."""
    pairs = list(zip(before.tolist(), clusters.tolist(), strict=True))
    shared = Counter(pair for pair in pairs if pair[0])
    carried = shared if may_carry is None else Counter(compress(pairs, may_carry))
    present, members = Counter(before.tolist()), np.bincount(clusters)
    overlaps = {(old, new): carried[old, new] / math.sqrt(present[old] * members[new]) for old, new in shared}
    ids, sizes = np.zeros_like(members), members.copy()
    for old, new in sorted(overlaps, key=overlaps.__getitem__, reverse=True):
        if overlaps[old, new] >= _LEAST_OVERLAP and not ids[new] and old not in ids:
            ids[new] = old
            sizes[new] += old_sizes[old] - present[old]
    born = np.flatnonzero(ids == 0).tolist()
    ids[born] = next_id + np.arange(len(born))

    parents, heirs = {}, dict[int, int]()
    for (old, new), count in shared.most_common():
        if old not in ids and old_sizes[old] == present[old]:
            heirs.setdefault(old, int(ids[new]))
        if new in born and 2 * count > members[new] and heirs.get(old) != ids[new]:
            parents[int(ids[new])] = old
    return Succession(ids, sizes, born, parents, heirs)
