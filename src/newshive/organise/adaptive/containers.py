"""Novelty waits in containers, and an overflow repairs the decisions that were made on too little news.

The idea is from Zimmermann et al., "Discovering Global and Local Bursts in a Stream of News" (SAC 2012). Here
new stories wait in the global container for a second look at all topics. A topic's own container counts its
new stories, and when it overflows that topic alone is reorganised.
"""

from newshive.changes import TOPIC_SPLIT
from newshive.compiled import step
from newshive.features.lexicon import DIMENSIONS
from newshive.organise.adaptive import bars, topics
from newshive.organise.adaptive.shelf import SLOTS, Group, claim
from newshive.organise.adaptive.signature import absorb, clear, compare, spread
from newshive.organise.adaptive.working import CONTAINER_SIZE, Desk, Working, note_change

_LEAST_NOVELTY, _NOVELTY_SHARE = 5.0, 0.2
_MISFIT = -0.05
_SAMPLE, _ROUNDS = 64, 4
_LEAST_HALF = 3
_MEANING = 0.15


@step
def hold(working: Working, slot: int) -> None:
    working.waiting[working.waiting_count] = slot
    working.waiting_count += 1


@step
def overflows(working: Working, topic: int) -> bool:
    """Whether a topic's container is full or, for topic 0, the global one."""
    if not topic:
        # A young stream changes fast, so its container is small.
        return working.waiting_count >= min(32 + working.stream.position // 32, CONTAINER_SIZE)
    group: Group = working.topics.groups[topic]
    return group.novelty >= max(_LEAST_NOVELTY, _NOVELTY_SHARE * min(group.stories, SLOTS // 4))


@step
def look_again(working: Working, desk: Desk) -> None:
    """The older half leaves the container, so that every story has waited for a while."""
    leaving = working.waiting_count // 2
    for at in range(working.waiting_count):
        slot = working.waiting[at]
        if at >= leaving:
            working.waiting[at - leaving] = slot
        elif slot and not working.stories.groups[slot].successor:
            topics.refile(working, desk, slot, True)
    working.waiting_count -= leaving


@step
def reorganise(working: Working, desk: Desk, topic: int) -> int:
    """Splits off a second subject if the topic holds one, or else lets go of the stories that misfit.

    Returns the slot of the new topic, or 0.
    """
    working.topics.groups[topic].novelty = 0
    whole, count, total = working.topics.signatures[topic], 0, 0.0
    for slot in range(SLOTS):
        story, subject = working.stories.groups[slot], working.subjects[slot]
        if story.topic and not story.successor and topics.topic_of(working, slot) == topic:
            spread(desk.probe, subject)
            compare(desk.probe, subject, whole, working.statistics.subject_centre, desk.likeness)
            desk.members[count] = slot
            desk.fits[count] = bars.fit(subject, whole, topics.share(working, topic), desk.likeness, True)
            total += desk.fits[count]
            count += 1
    for at in range(count):
        desk.sides[at] = desk.fits[at] < total / count
    if _holds_two_subjects(working, desk, count) and working.topics.free_count:
        return _split(working, desk, topic, count)
    for at in range(count):
        if desk.fits[at] < _MISFIT and working.topics.groups[topic].stories > 1:
            topics.move(working, desk, desk.members[at], 0)
            topics.refile(working, desk, desk.members[at], False)
    return 0


@step
def _holds_two_subjects(working: Working, desk: Desk, count: int) -> bool:
    """Two-means, begun from the stories that fit better and worse. Leaves its halves in `desk.sides`."""
    # Each round draws another sample, since a story always resembles the half that it is part of.
    stride = 2 + count // _SAMPLE
    unlike = _halve(working, desk, 0, count, stride)
    for round_ in range(1, _ROUNDS + 1):
        _take_sides(working, desk, round_ % stride, count, stride)
        unlike = _halve(working, desk, round_ % stride, count, stride)
    if unlike:
        _take_sides(working, desk, 0, count, 1)
    return unlike and _halve(working, desk, 0, count, 1)


@step
def _halve(working: Working, desk: Desk, start: int, count: int, stride: int) -> bool:
    """Sums the stories on each side, and says whether the sums are different subjects."""
    first, second = desk.halves[0], desk.halves[1]
    clear(first)
    clear(second)
    for at in range(start, count, stride):
        subject = working.subjects[desk.members[at]]
        spread(desk.probe, subject)
        absorb(desk.probe, subject, desk.halves[desk.sides[at]], 1.0)
    spread(desk.probe, first)
    compare(desk.probe, first, second, working.statistics.subject_centre, desk.likeness)
    return bool(min(first.size, second.size) >= _LEAST_HALF and bars.kinship(first, desk.likeness) < 0)


@step
def _take_sides(working: Working, desk: Desk, start: int, count: int, stride: int) -> None:
    """Seen from the topic's own centre, what all its stories share counts for neither half."""
    first, second, likeness = desk.halves[0], desk.halves[1], desk.likeness
    for axis in range(DIMENSIONS):
        desk.centre[axis] = (first.vector[axis] + second.vector[axis]) / (first.size + second.size + 1e-9)
    for at in range(start, count, stride):
        subject = working.subjects[desk.members[at]]
        spread(desk.probe, subject)
        compare(desk.probe, subject, first, desk.centre, likeness)
        to_first = likeness.terms + _MEANING * likeness.meaning
        compare(desk.probe, subject, second, desk.centre, likeness)
        desk.sides[at] = likeness.terms + _MEANING * likeness.meaning > to_first


@step
def _split(working: Working, desk: Desk, topic: int, count: int) -> int:
    """The smaller half leaves."""
    groups, new = working.topics.groups, claim(working.topics)
    note_change(working, desk, TOPIC_SPLIT, groups[new].id, groups[topic].id)
    leaving = 0 if desk.halves[0].size < desk.halves[1].size else 1
    for at in range(count):
        if desk.sides[at] == leaving:
            topics.move(working, desk, desk.members[at], new)
    groups[new].share = (
        groups[topic].share * desk.halves[leaving].size / (desk.halves[0].size + desk.halves[1].size)
    )
    groups[topic].share -= groups[new].share
    return new
