"""Articles join stories, and stories that grow together merge."""

import math

from newshive.changes import STORY_MERGED
from newshive.compiled import step
from newshive.moments import DAY, UNDATED
from newshive.organise.adaptive.decide import JOIN, MERGE, blend, decide, gap
from newshive.organise.adaptive.shelf import CANDIDATES, claim, nearest, post
from newshive.organise.adaptive.signature import Signature, absorb, compare, spread
from newshive.organise.adaptive.working import Desk, Working, note_change
from newshive.organise.protocol import Placement

IDLE = 21 * DAY
"""A story takes no article from further away in time than this, and leaves the working set after it."""


@step
def choose(working: Working, desk: Desk, placement: Placement) -> tuple[int, int]:
    """The slots of the article's story, which may be new, and of a runner-up that is worth a look, or 0."""
    article, found, stream = desk.article[0], desk.found, working.stream[0]
    centre = working.statistics.totals[0].centre
    count = nearest(working.stories, desk.search, desk.probe[0], article, centre, found)
    closest = second_closest = 0.0
    for rank in range(count):
        found[rank].score = (
            blend(found[rank]) if gap(article, working.stories.groups[found[rank].slot]) <= IDLE else 0
        )
        second_closest = max(second_closest, min(closest, found[rank].score))
        closest = max(closest, found[rank].score)

    total = meaning = 0.0
    for rank in range(count):
        total += found[rank].score
        if found[rank].score < closest / 2:
            meaning += found[rank].meaning ** 2
    stream.background = (total - closest - second_closest) / 6
    pace = 1 / min(stream.position + 3, 300)
    stream.usual_background += pace * (stream.background - stream.usual_background)
    stream.usual_closest += pace * (closest - stream.usual_closest)
    stream.background_meaning += pace * (math.sqrt(meaning / 8) - stream.background_meaning)
    best = runner_up = 0
    best_odds = runner_up_odds = -20.0
    for rank in range(count):
        likeness = found[rank]
        if likeness.score > max(0.05, closest / 2):
            story = working.stories.groups[likeness.slot]
            rival = second_closest if likeness.score == closest else closest
            odds = decide(
                desk.models[JOIN],
                article,
                story,
                likeness,
                rival,
                stream,
                desk.evidence[stream.position % len(desk.evidence), rank],
            )
            if odds > best_odds:
                runner_up, runner_up_odds = best, best_odds
                best, best_odds = likeness.slot, odds
            elif odds > runner_up_odds:
                runner_up, runner_up_odds = likeness.slot, odds
    if best_odds <= desk.K[12]:
        best, runner_up, runner_up_odds = 0, best, best_odds
    if runner_up:
        placement.runner_up, placement.runner_up_score = (
            working.stories.groups[runner_up].id,
            _chance(runner_up_odds),
        )
    if not best:
        return claim(working.stories), 0
    placement.score = _chance(best_odds)
    return best, runner_up if runner_up_odds > desk.K[11] else 0


@step
def _chance(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))


@step
def add(working: Working, desk: Desk, slot: int) -> None:
    """Puts the article on the desk into a story."""
    article, story, stream = desk.article[0], working.stories.groups[slot], working.stream[0]
    _extend(story, article, stream.clock)
    absorb(desk.probe[0], article, story)
    post(working.stories, article, slot)
    story.touched, story.touched_position = stream.clock, stream.position
    stream.crowding += (math.log(min(story.size, 50)) - stream.crowding) / min(stream.position + 10, 300)


@step
def merge_if_one(working: Working, desk: Desk, slot: int, other: int) -> int:
    """Returns the slot that then holds the first story."""
    groups, stream = working.stories.groups, working.stream[0]
    larger, smaller = (slot, other) if groups[slot].size > groups[other].size else (other, slot)
    kept, merged, likeness = groups[larger], groups[smaller], desk.found[0]
    spread(desk.probe[0], merged)
    compare(desk.probe[0], merged, kept, working.statistics.totals[0].centre, likeness)
    if (
        decide(
            desk.models[MERGE],
            merged,
            kept,
            likeness,
            0.0,
            stream,
            desk.evidence[stream.position % len(desk.evidence), CANDIDATES],
        )
        <= desk.K[13]
    ):
        return slot
    _extend(kept, merged, stream.clock)
    absorb(desk.probe[0], merged, kept)
    post(working.stories, merged, larger)
    kept.touched, kept.touched_position, merged.successor = stream.clock, stream.position, larger
    note_change(working, desk, STORY_MERGED, merged.id, kept.id)
    return larger


@step
def _extend(story: Signature, newcomer: Signature, clock: int) -> None:
    if story.size == 0 or story.last == UNDATED:
        story.first, story.last = newcomer.first, newcomer.last
    elif newcomer.last != UNDATED:
        # A date far ahead of both the clock and the story may be wrong, and must not keep the story open.
        if newcomer.last <= max(clock, story.last) + 3 * DAY:
            story.last = max(story.last, newcomer.last)
        story.first = min(story.first, newcomer.first)
