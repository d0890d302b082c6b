"""Stories gather into topics, and topics that turn out to be one subject merge."""

import math

from newshive.changes import STORY_FILED, TOPIC_MERGED
from newshive.compiled import step
from newshive.organise.adaptive import bars
from newshive.organise.adaptive.shelf import Group, claim, current, nearest, post
from newshive.organise.adaptive.signature import Signature, absorb, ask_for, compare, spread
from newshive.organise.adaptive.working import Desk, Working, note_change

_RECENT_ARTICLES = 1000
_ROUTINE_WEIGHT = 1 / 32
"""At full weight, a flood of filings would turn any topic that they touch into one about their template."""


@step
def topic_of(working: Working, slot: int) -> int:
    return current(working.topics, working.stories.groups[slot].topic)


@step
def share(working: Working, topic: int) -> float:
    group: Group = working.topics.groups[topic]
    return group.share * math.exp((group.touched_position - working.stream.position) / _RECENT_ARTICLES)


@step
def follow(working: Working, desk: Desk, slot: int) -> None:
    """Adds the article on the desk to its story's subject and topic."""
    ask_for(working.subjects[slot])
    weight = _ROUTINE_WEIGHT if desk.subject.routine else 1.0
    spread(desk.probe, desk.subject)
    absorb(desk.probe, desk.subject, working.subjects[slot], weight)
    topic = topic_of(working, slot)
    if topic:
        _add(working, desk, desk.subject, topic, weight, weight / _RECENT_ARTICLES)


@step
def unite(working: Working, desk: Desk, merged: int, kept: int) -> None:
    """Follows a merger of two stories."""
    subject, old = working.subjects[merged], topic_of(working, merged)
    if old and not topic_of(working, kept):
        move(working, desk, kept, old)
    new = topic_of(working, kept)
    spread(desk.probe, subject)
    absorb(desk.probe, subject, working.subjects[kept], 1.0)
    if new:
        _add(working, desk, subject, new, 1.0, 0.0)
    if old:
        _withdraw(working, desk, subject, old, new)


@step
def review(working: Working, desk: Desk, slot: int) -> None:
    """Looks again at the topic of a story that has just grown."""
    story, size = working.stories.groups[slot], working.subjects[slot].size
    if not topic_of(working, slot) or size >= 2 * story.reviewed_size:
        story.reviewed_size = size
        refile(working, desk, slot, False)
    if not topic_of(working, slot):
        _found(working, desk, slot)
    topic = topic_of(working, slot)
    group, size = working.topics.groups[topic], working.topics.signatures[topic].size
    if topic and size >= min(1.2 * group.reviewed_size, group.reviewed_size + 64.0):
        group.reviewed_size = size
        merge_if_one(working, desk, topic)


@step
def refile(working: Working, desk: Desk, slot: int, patient: bool) -> None:
    """Moves a story to the topic that it fits best, if it fits any."""
    subject, shelf = working.subjects[slot], working.topics
    spread(desk.probe, subject)
    nearest(shelf, desk.topics, desk.probe, subject, working.statistics.subject_centre)
    best, best_fit = 0, 0.0
    for rank in range(desk.topics.count):
        likeness = desk.topics.found[rank]
        fit = bars.fit(
            subject, shelf.signatures[likeness.slot], share(working, likeness.slot), likeness, patient
        )
        if fit > best_fit:
            best, best_fit = likeness.slot, fit
    if best and best != topic_of(working, slot):
        move(working, desk, slot, best)
        shelf.groups[best].novelty += 1


@step
def move(working: Working, desk: Desk, slot: int, new: int) -> None:
    """Files a story under a topic or, if its old one has other stories, under none."""
    story, subject, old = working.stories.groups[slot], working.subjects[slot], topic_of(working, slot)
    story.topic = new
    note_change(working, desk, STORY_FILED, story.id, working.topics.groups[new].id)
    spread(desk.probe, subject)
    if new:
        working.topics.groups[new].stories += 1
        _add(working, desk, subject, new, 1.0, 0.0 if old else min(subject.size, 1.0) / _RECENT_ARTICLES)
    if old:
        _withdraw(working, desk, subject, old, new)


@step
def merge_if_one(working: Working, desk: Desk, slot: int) -> None:
    shelf, own = working.topics, working.topics.signatures[slot]
    spread(desk.probe, own)
    nearest(shelf, desk.topics, desk.probe, own, working.statistics.subject_centre)
    other, best = 0, 0.0
    for rank in range(desk.topics.count):
        likeness = desk.topics.found[rank]
        kinship = bars.kinship(own, likeness) - bars.doubt(own, shelf.signatures[likeness.slot])
        if likeness.slot != slot and kinship > best:
            other, best = likeness.slot, kinship
    if other:
        larger, smaller = (slot, other) if own.size > shelf.signatures[other].size else (other, slot)
        spread(desk.probe, shelf.signatures[smaller])
        _add(working, desk, shelf.signatures[smaller], larger, 1.0, share(working, smaller))
        shelf.groups[larger].novelty += shelf.groups[smaller].stories
        shelf.groups[larger].stories += shelf.groups[smaller].stories
        _succeed(working, desk, smaller, larger)


@step
def _found(working: Working, desk: Desk, slot: int) -> None:
    """Begins a topic with a story that is large enough, or has a homeless neighbour on its subject."""
    subject = working.subjects[slot]
    if 2 * subject.routine > subject.size or not working.topics.free_count:
        return
    spread(desk.probe, subject)
    partner, best = 0, bars.FOUNDING_BAR
    for rank in range(desk.stories.count):
        other = current(working.stories, desk.stories.found[rank].slot)
        if other != slot and not topic_of(working, other):
            compare(
                desk.probe, subject, working.subjects[other], working.statistics.subject_centre, desk.likeness
            )
            if desk.likeness.terms > best:
                partner, best = other, desk.likeness.terms
    if partner or subject.size >= bars.FOUNDING_SIZE:
        topic = claim(working.topics)
        move(working, desk, slot, topic)
        if partner:
            move(working, desk, partner, topic)


@step
def _add(
    working: Working, desk: Desk, signature: Signature, slot: int, times: float, more_share: float
) -> None:
    """`desk.probe` must hold the signature."""
    absorb(desk.probe, signature, working.topics.signatures[slot], times)
    post(working.topics, desk.probe, signature, slot)
    topic = working.topics.groups[slot]
    topic.share, topic.touched_position = share(working, slot) + more_share, working.stream.position


@step
def _withdraw(working: Working, desk: Desk, subject: Signature, slot: int, heir: int) -> None:
    """`desk.probe` must hold the subject."""
    working.topics.groups[slot].stories -= 1
    if working.topics.groups[slot].stories:
        absorb(desk.probe, subject, working.topics.signatures[slot], -1.0)
    else:
        _succeed(working, desk, slot, heir)


@step
def _succeed(working: Working, desk: Desk, slot: int, heir: int) -> None:
    working.topics.groups[slot].successor = heir
    note_change(working, desk, TOPIC_MERGED, working.topics.groups[slot].id, working.topics.groups[heir].id)
