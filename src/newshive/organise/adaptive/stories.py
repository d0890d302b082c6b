"""Articles join stories, and stories that grow together merge."""

import math

from newshive.changes import STORY_MERGED
from newshive.compiled import step
from newshive.moments import DAY, UNDATED
from newshive.organise.adaptive import topics
from newshive.organise.adaptive.decide import Model, decide
from newshive.organise.adaptive.shelf import claim, nearest, post
from newshive.organise.adaptive.signature import Likeness, Signature, absorb, clear, compare, spread
from newshive.organise.adaptive.stream import wire_likeness
from newshive.organise.adaptive.working import Desk, Working, note_change
from newshive.organise.protocol import Placement

IDLE = 21 * DAY
"""A story takes no article from further away in time than this, and leaves the working set after it."""

_LEAST_LIKENESS = 0.05
_WIRE_CAUTION = 2.3
"""In log odds. The models are fitted to many outlets paraphrasing one event. A wire repeats its own wording
when it follows one up, and its loose matches are other events."""
_ROUTINE_CAUTION = 1.5
"""A template's words are worn out, so one chance word could join a report and a filing."""
_HOPELESS = -20.0
_WORTH_A_LOOK = -2.0
"""A runner-up with these log odds may be the same event as the winner."""


@step
def choose(working: Working, desk: Desk, placement: Placement) -> tuple[int, int]:
    """The slots of the story that the article on the desk joins and of a runner-up worth a look, or 0."""
    shelf, found, date = working.stories, desk.stories.found, working.stream.date
    spread(desk.probe, desk.event)
    nearest(shelf, desk.stories, desk.probe, desk.event, working.statistics.event_centre)
    closest = 0.0
    for rank in range(desk.stories.count):
        story, likeness = shelf.groups[found[rank].slot], found[rank]
        apart = date != UNDATED and story.last != UNDATED and max(date - story.last, story.time - date) > IDLE
        likeness.score = 0.0 if apart else 0.6 * likeness.terms + 0.4 * likeness.meaning
        closest = max(closest, likeness.score)

    caution = _WIRE_CAUTION * wire_likeness(working.stream)
    best = runner_up = 0
    best_odds = runner_up_odds = _HOPELESS
    for rank in range(desk.stories.count):
        if found[rank].score > max(_LEAST_LIKENESS, closest / 2):
            odds = _odds(working, desk, desk.join, desk.event, 0, date, found[rank]) - caution
            signature = shelf.signatures[found[rank].slot]
            odds -= _ROUTINE_CAUTION * abs(desk.event.routine - signature.routine / signature.size)
            if odds > best_odds:
                runner_up, runner_up_odds = best, best_odds
                best, best_odds = found[rank].slot, odds
            elif odds > runner_up_odds:
                runner_up, runner_up_odds = found[rank].slot, odds
    if best_odds <= 0:
        best, runner_up, runner_up_odds = 0, best, best_odds
    else:
        placement.score = 1 / (1 + math.exp(-best_odds))
    if runner_up:
        placement.runner_up = working.stories.groups[runner_up].id
        placement.runner_up_score = 1 / (1 + math.exp(-runner_up_odds))
    return best, runner_up if best and runner_up_odds > _WORTH_A_LOOK else 0


@step
def begin(working: Working) -> int:
    slot = claim(working.stories)
    working.stories.groups[slot].last = UNDATED
    clear(working.subjects[slot])
    return slot


@step
def add(working: Working, desk: Desk, slot: int) -> None:
    """Puts the article on the desk into a story."""
    _take_in(working, desk, slot, desk.event, working.stream.date, working.stream.date)


@step
def merge_if_one(working: Working, desk: Desk, slot: int, other: int) -> None:
    shelf = working.stories
    larger, smaller = (
        (slot, other) if shelf.signatures[slot].size > shelf.signatures[other].size else (other, slot)
    )
    one, story = shelf.signatures[smaller], shelf.groups[smaller]
    spread(desk.probe, one)
    compare(desk.probe, one, shelf.signatures[larger], working.statistics.event_centre, desk.likeness)
    desk.likeness.slot = larger
    if _odds(working, desk, desk.merge, one, story.id, story.time, desk.likeness) > 0:
        _take_in(working, desk, larger, one, story.time, story.last)
        story.successor = larger
        note_change(working, desk, STORY_MERGED, story.id, shelf.groups[larger].id)
        topics.unite(working, desk, smaller, larger)


@step
def _odds(
    working: Working, desk: Desk, model: Model, one: Signature, own_id: int, time: int, likeness: Likeness
) -> float:
    story, seen = working.stories.groups[likeness.slot], desk.evidence[desk.evidence_count]
    desk.evidence_count += 1
    seen.position, seen.id, seen.other_id = working.stream.position, own_id, story.id
    days = 0.0 if time == UNDATED or story.last == UNDATED else abs(time - story.time) / DAY
    return decide(model, one, working.stories.signatures[likeness.slot], likeness, days, seen)


@step
def _take_in(working: Working, desk: Desk, slot: int, newcomer: Signature, time: int, last: int) -> None:
    story, signature, stream = working.stories.groups[slot], working.stories.signatures[slot], working.stream
    if story.last == UNDATED:
        story.time, story.last = time, last
    # A date far ahead of both the clock and the story may be wrong, and must not keep the story open.
    elif last != UNDATED and last <= max(stream.clock, story.last) + 3 * DAY:
        story.last = max(story.last, last)
        story.time += int((time - story.time) * newcomer.size / (signature.size + newcomer.size))
    story.touched, story.touched_position = stream.clock, stream.position
    spread(desk.probe, newcomer)
    absorb(desk.probe, newcomer, signature, 1.0)
    post(working.stories, desk.probe, newcomer, slot)
