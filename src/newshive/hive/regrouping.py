"""Turns new communities into changes to the stored stories. A community's story and topic share a number."""

from collections import Counter

import numpy as np

from newshive.changes import ARTICLE_MOVED, STORY_FILED, STORY_MERGED, STORY_SPLIT, TOPIC_MERGED, TOPIC_SPLIT
from newshive.organise.containers.succession import succeed
from newshive.store import hive, log
from newshive.store.database import Database
from newshive.store.effects import carry_out


def regroup(db: Database, communities: dict[int, int]) -> None:
    """`communities` is by position. The caller holds the transaction."""
    placements, found = hive.placements(db), dict[int, int]()
    for position, (_, original) in enumerate(placements, 1):
        if (original or position) in communities:
            found[position] = communities[original or position]
    if not found:
        return
    before = [placements[position - 1][0] for position in found]
    clusters = np.unique(list(found.values()), return_inverse=True)[1]
    next_id = max(log.next_id(db, "story"), log.next_id(db, "topic"))
    heritage = succeed(np.array(before), clusters, Counter(story for story, _ in placements), next_id)

    made = [(STORY_FILED, story, story) for story in heritage.ids[heritage.born].tolist()]
    made += [(kind, *pair) for pair in heritage.parents.items() for kind in (STORY_SPLIT, TOPIC_SPLIT)]
    moves = zip(found, before, heritage.ids[clusters].tolist(), strict=True)
    made += [(ARTICLE_MOVED, position, story) for position, old, story in moves if story != old]
    made += [(kind, *pair) for pair in heritage.heirs.items() for kind in (STORY_MERGED, TOPIC_MERGED)]
    carry_out(db, [(len(placements), *change) for change in made])
