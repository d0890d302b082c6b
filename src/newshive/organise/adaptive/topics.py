"""Stories gather into topics, and topics that turn out to be one subject merge."""

import math

from newshive.changes import STORY_FILED, TOPIC_MERGED
from newshive.compiled import step
from newshive.organise.adaptive.shelf import Group, claim, current, nearest, post
from newshive.organise.adaptive.signature import Likeness, Signature, absorb, compare, spread
from newshive.organise.adaptive.working import Desk, Working, note_change


@step
def topic_of(working: Working, slot: int) -> int:
    return current(working.topics, working.stories.groups[slot].topic)


@step
def affinity(likeness: Likeness, K) -> float:
    return (1 - K.meaning) * ((1 - K.core) * likeness.terms + K.core * likeness.towards_core) + K.meaning * likeness.meaning


@step
def kinship(likeness: Likeness, K) -> float:
    return (1 - K.mmeaning) * ((1 - K.mcore) * likeness.terms + K.mcore * likeness.cores) + K.mmeaning * likeness.meaning


@step
def fit(working: Working, subject: Signature, slot: int, likeness: Likeness, K) -> float:
    """By how much a story clears the bar for a topic. The more of the news a topic is, the lower its bar."""
    topic = working.topics.signatures[slot]
    share = _share(working, working.topics.groups[slot], K)
    bar = max(K.least, K.file - K.prior * math.log(1 + share * 100) - K.words * math.log(min(subject.words / subject.size, 300.0) / 10))
    bar += K.grow * math.log(min(subject.size, topic.size, 16.0)) + K.routine * subject.routine / subject.size
    return affinity(likeness, K) * min(1.0, topic.norm / topic.size / K.tight) - bar


@step
def follow(working: Working, desk: Desk, slot: int) -> None:
    """Adds the article on the desk to its story's subject and topic."""
    spread(desk.probe, desk.subject)
    absorb(desk.probe, desk.subject, working.subjects[slot], 1.0)
    topic = topic_of(working, slot)
    if topic:
        _add(working, desk, desk.subject, topic, 1.0)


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
        _add(working, desk, subject, new, 0.0)
    if old:
        _withdraw(working, desk, subject, old, new)


@step
def review(working: Working, desk: Desk, slot: int) -> None:
    """Looks again at the topic of a story that has just grown."""
    story, size = working.stories.groups[slot], working.subjects[slot].size
    if not topic_of(working, slot) or size >= 2 * story.reviewed_size:
        story.reviewed_size = size
        refile(working, desk, slot)
    if not topic_of(working, slot):
        _found(working, desk, slot)
    topic = topic_of(working, slot)
    if topic:
        group, size = working.topics.groups[topic], working.topics.signatures[topic].size
        if size >= min(1.2 * group.reviewed_size, group.reviewed_size + 64):
            group.reviewed_size = size
            merge_if_one(working, desk, topic)


@step
def refile(working: Working, desk: Desk, slot: int) -> None:
    K, subject, own = desk.K, working.subjects[slot], topic_of(working, slot)
    spread(desk.probe, subject)
    nearest(working.topics, desk.topics, desk.probe, subject, working.statistics.subject_centre)
    best, best_fit = 0, 0.0
    for rank in range(desk.topics.count):
        likeness = desk.topics.found[rank]
        likeness.score = fit(working, subject, likeness.slot, likeness, K)
        if likeness.score > best_fit:
            best, best_fit = likeness.slot, likeness.score
    if best and best != own:
        move(working, desk, slot, best)
        working.topics.groups[best].novelty += best_fit < K.novel


@step
def move(working: Working, desk: Desk, slot: int, new: int) -> None:
    """Files a story under a topic or, if its old one has other stories, under none."""
    story, subject, old = working.stories.groups[slot], working.subjects[slot], topic_of(working, slot)
    story.topic = new
    note_change(working, desk, STORY_FILED, story.id, working.topics.groups[new].id)
    spread(desk.probe, subject)
    if new:
        working.topics.groups[new].stories += 1
        _add(working, desk, subject, new, 0.0 if old else 1.0)
    if old:
        _withdraw(working, desk, subject, old, new)


@step
def merge_if_one(working: Working, desk: Desk, slot: int) -> None:
    shelf, K = working.topics, desk.K
    spread(desk.probe, shelf.signatures[slot])
    nearest(shelf, desk.topics, desk.probe, shelf.signatures[slot], working.statistics.subject_centre)
    other, best = 0, 0.0
    for rank in range(desk.topics.count):
        likeness = desk.topics.found[rank]
        size = min(shelf.signatures[slot].size, shelf.signatures[likeness.slot].size, 64.0)
        share = max(_share(working, shelf.groups[slot], K), _share(working, shelf.groups[likeness.slot], K))
        margin = kinship(likeness, K) - K.merge - K.mgrow * math.log(size) + K.mprior * math.log(1 + share * 100)
        if likeness.slot != slot and margin > best:
            other, best = likeness.slot, margin
    if other:
        larger, smaller = (slot, other) if shelf.signatures[slot].size > shelf.signatures[other].size else (other, slot)
        spread(desk.probe, shelf.signatures[smaller])
        _add(working, desk, shelf.signatures[smaller], larger, _share(working, shelf.groups[smaller], K) * K.horizon)
        shelf.groups[larger].stories += shelf.groups[smaller].stories
        _succeed(working, desk, smaller, larger)


@step
def _found(working: Working, desk: Desk, slot: int) -> None:
    """Begins a topic with a story that is large enough, or has a neighbour on the same subject and no topic."""
    K, subject = desk.K, working.subjects[slot]
    if 2 * subject.routine > subject.size or not working.topics.free_count:
        return
    spread(desk.probe, subject)
    partner, best = 0, K.found
    for rank in range(desk.stories.count):
        other = current(working.stories, desk.stories.found[rank].slot)
        if other != slot and not topic_of(working, other):
            compare(desk.probe, subject, working.subjects[other], working.statistics.subject_centre, desk.likeness)
            if kinship(desk.likeness, K) > best:
                partner, best = other, kinship(desk.likeness, K)
    if partner or subject.size >= K.alone:
        topic = claim(working.topics)
        move(working, desk, slot, topic)
        if partner:
            move(working, desk, partner, topic)


@step
def _share(working: Working, topic: Group, K) -> float:
    return topic.share * math.exp((topic.touched_position - working.stream.position) / K.horizon)


@step
def _add(working: Working, desk: Desk, signature: Signature, slot: int, arrivals: float) -> None:
    """`desk.probe` must hold the signature."""
    topic = working.topics.groups[slot]
    absorb(desk.probe, signature, working.topics.signatures[slot], 1.0)
    post(working.topics, signature, slot)
    topic.share = _share(working, topic, desk.K) + arrivals / desk.K.horizon
    topic.touched_position = working.stream.position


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
