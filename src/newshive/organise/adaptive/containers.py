"""Novelty waits in containers, and an overflow repairs the decisions that were made on too little news.

New stories wait in the global container for a second look. A topic's own container counts the stories that
fitted it poorly; when it overflows, that topic alone is reorganised.
"""

from newshive.changes import TOPIC_SPLIT
from newshive.compiled import step
from newshive.features.lexicon import DIMENSIONS
from newshive.organise.adaptive import topics
from newshive.organise.adaptive.shelf import SLOTS, claim
from newshive.organise.adaptive.signature import absorb, clear, compare, spread
from newshive.organise.adaptive.working import CONTAINER_SIZE, Desk, Working, note_change

_ROUNDS = 4
_LEAST_HALF = 3


@step
def hold(working: Working, slot: int) -> None:
    working.waiting[working.waiting_count] = slot
    working.waiting_count += 1


@step
def empty_if_full(working: Working, desk: Desk, slot: int) -> None:
    """Looks at the global container, and at that of the story's topic."""
    topic = topics.topic_of(working, slot)
    group = working.topics.groups[topic]
    if topic and group.novelty >= max(5.0, desk.K.over * group.stories):
        group.novelty = 0
        _reorganise(working, desk, topic)
    # A young stream changes fast, so its container is small.
    if working.waiting_count >= min(desk.K.sigma + working.stream.position // 32, CONTAINER_SIZE):
        _look_again(working, desk)


@step
def _look_again(working: Working, desk: Desk) -> None:
    """The older half leaves the container, so that every story has waited for a while."""
    count = working.waiting_count
    for at in range(count // 2):
        slot = int(working.waiting[at])
        if slot and not working.stories.groups[slot].successor:
            topics.refile(working, desk, slot)
    for at in range(count // 2, count):
        working.waiting[at - count // 2] = working.waiting[at]
    working.waiting_count = count - count // 2


@step
def _reorganise(working: Working, desk: Desk, topic: int) -> None:
    """Splits off a second subject if the topic holds one, and lets go of the stories that do not belong."""
    count = 0
    for slot in range(SLOTS):
        story = working.stories.groups[slot]
        if story.topic and not story.successor and topics.topic_of(working, slot) == topic:
            desk.members[count] = slot
            count += 1
    whole, K = working.topics.signatures[topic], desk.K
    for at in range(count):
        slot = int(desk.members[at])
        spread(desk.probe, working.subjects[slot])
        compare(desk.probe, working.subjects[slot], whole, working.statistics.subject_centre, desk.likeness)
        margin = topics.fit(working, working.subjects[slot], topic, desk.likeness, K)
        desk.sides[at] = margin < K.novel
        if margin < -K.evict:
            desk.sides[at] = 3
    if _bisect(working, desk, topic, count) and working.topics.free_count:
        new = claim(working.topics)
        note_change(working, desk, TOPIC_SPLIT, working.topics.groups[new].id, working.topics.groups[topic].id)
        leaving = int(desk.halves[1].size <= desk.halves[0].size)
        share = working.topics.groups[topic].share * desk.halves[leaving].size / whole.size
        for at in range(count):
            if desk.sides[at] & 1 == leaving:
                topics.move(working, desk, int(desk.members[at]), new)
        working.topics.groups[new].share += share
        working.topics.groups[topic].share -= share
        topics.merge_if_one(working, desk, new)
    else:
        for at in range(count):
            if desk.sides[at] & 2 and working.topics.groups[topic].stories > 1:
                topics.move(working, desk, int(desk.members[at]), 0)
                topics.refile(working, desk, int(desk.members[at]))


@step
def _bisect(working: Working, desk: Desk, topic: int, count: int) -> bool:
    """Two-means from the novel stories and the rest, seen from the topic's own centre. Are the halves unlike?"""
    whole, halves, K = working.topics.signatures[topic], desk.halves, desk.K
    for axis in range(DIMENSIONS):
        desk.centre[axis] = whole.vector[axis] / whole.size
    for round_ in range(_ROUNDS + 1):
        clear(halves[0])
        clear(halves[1])
        for at in range(count):
            subject = working.subjects[desk.members[at]]
            spread(desk.probe, subject)
            absorb(desk.probe, subject, halves[desk.sides[at] & 1], 1.0)
        if min(halves[0].size, halves[1].size) < _LEAST_HALF:
            return False
        if round_ == _ROUNDS:
            break
        for at in range(count):
            subject = working.subjects[desk.members[at]]
            spread(desk.probe, subject)
            compare(desk.probe, subject, halves[0], desk.centre, desk.likeness)
            first = desk.likeness.terms + K.late * desk.likeness.meaning
            compare(desk.probe, subject, halves[1], desk.centre, desk.likeness)
            desk.sides[at] = desk.sides[at] & 2 | (desk.likeness.terms + K.late * desk.likeness.meaning > first)
    spread(desk.probe, halves[0])
    compare(desk.probe, halves[0], halves[1], working.statistics.subject_centre, desk.likeness)
    return topics.kinship(desk.likeness, K) < K.split
