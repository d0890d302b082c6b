"""Stories gather into topics, and topics that turn out to be one subject merge."""

import math

from newshive.changes import STORY_FILED, TOPIC_MERGED
from newshive.compiled import step
from newshive.organise.adaptive.shelf import claim, current, nearest, post
from newshive.organise.adaptive.signature import Likeness, Signature, absorb, spread
from newshive.organise.adaptive.working import Desk, Working, note_change


@step
def follow(working: Working, desk: Desk, slot: int) -> None:
    """Adds the article on the desk to its story's topic."""
    story = working.stories.groups[slot]
    story.topic = current(working.topics, story.topic)
    if story.topic:
        _add(working, desk, desk.article[0], story.topic)


@step
def review(working: Working, desk: Desk, slot: int) -> None:
    """Looks again at the topic of a story that has just grown."""
    story, K = working.stories.groups[slot], desk.K
    story.topic = current(working.topics, story.topic)
    if not story.topic or story.size >= 2 * story.reviewed_size:
        story.reviewed_size = story.size
        _file(working, desk, story)
    topic = working.topics.groups[story.topic]
    if story.topic and topic.size >= min(K[20] * topic.reviewed_size, topic.reviewed_size + 64):
        topic.reviewed_size = topic.size
        _merge_if_one(working, desk, story.topic)
        story.topic = current(working.topics, story.topic)


@step
def _affinity(likeness: Likeness, K) -> float:
    return (1 - K[21]) * likeness.terms + K[21] * likeness.meaning


@step
def _file(working: Working, desk: Desk, story: Signature) -> None:
    K = desk.K
    spread(desk.probe[0], story)
    count = nearest(
        working.topics, desk.search, desk.probe[0], story, working.statistics.totals[0].centre, desk.found
    )
    best, best_affinity = 0, K[22]
    for rank in range(count):
        likeness = desk.found[rank]
        affinity = _affinity(likeness, K) + K[25] * math.log(
            min(working.topics.groups[likeness.slot].size, 200)
        )
        if affinity > best_affinity and likeness.terms > K[26]:
            best, best_affinity = likeness.slot, affinity
    if not best and not story.topic and story.size >= K[23]:
        best = claim(working.topics)
    if best and best != story.topic:
        story.topic = best
        _add(working, desk, story, best)
        note_change(working, desk, STORY_FILED, story.id, working.topics.groups[best].id)


@step
def _merge_if_one(working: Working, desk: Desk, slot: int) -> None:
    groups, K = working.topics.groups, desk.K
    spread(desk.probe[0], groups[slot])
    count = nearest(
        working.topics,
        desk.search,
        desk.probe[0],
        groups[slot],
        working.statistics.totals[0].centre,
        desk.found,
    )
    other, best_affinity = 0, K[24]
    for rank in range(count):
        likeness = desk.found[rank]
        affinity = _affinity(likeness, K) - K[27] * math.log(
            min(groups[slot].size, groups[likeness.slot].size, 200)
        )
        if likeness.slot != slot and affinity > best_affinity and likeness.terms > K[28]:
            other, best_affinity = likeness.slot, affinity
    if other:
        larger, smaller = (slot, other) if groups[slot].size > groups[other].size else (other, slot)
        spread(desk.probe[0], groups[smaller])
        _add(working, desk, groups[smaller], larger)
        groups[smaller].successor = larger
        note_change(working, desk, TOPIC_MERGED, groups[smaller].id, groups[larger].id)


@step
def _add(working: Working, desk: Desk, signature: Signature, slot: int) -> None:
    topic = working.topics.groups[slot]
    absorb(desk.probe[0], signature, topic)
    post(working.topics, signature, slot)
    topic.touched_position = working.stream[0].position
