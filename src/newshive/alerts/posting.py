"""Puts alerts into the outbox, inside the transaction that stores what they tell of."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from newshive.alerts import hours, matching, messages
from newshive.catalogue import consulting
from newshive.moments import HOUR
from newshive.store import alerts, arrivals, sources
from newshive.store.alerts import Letter, Saved
from newshive.store.database import Database
from newshive.store.sources import Followed
from newshive.wording import LEARNING


def post_news(db: Database, first_position: int, now: int) -> None:
    """For the articles from that position on."""
    if arrived := arrivals.live(db, first_position, now):
        with consulting(db) as catalogue:
            for saved in _soonest_first(db, now):
                _post(
                    db, saved, matching.Matcher(catalogue, saved.rule, saved.position).letters(arrived), now
                )


def post_failure(db: Database, source: Followed, now: int) -> None:
    for saved in _soonest_first(db, now):
        _post(db, saved, filter(None, [matching.failure(saved.rule, source, now)]), now)


def digest_is_due(saved: Saved, now: int) -> bool:
    """It also is after the clock was set back, which would otherwise stop digests until it had caught up."""
    return bool(saved.rule.digest) and not saved.digested - HOUR <= now < hours.next_digest(
        saved.rule, saved.digested
    )


def post_digests(db: Database, now: int, learning: Callable[[], bool]) -> None:
    """Each digest's head, which also goes out on a day with no alerts, so that silence means a fault."""
    for saved in alerts.rules(db):
        if digest_is_due(saved, now):
            total, failing = sources.counts(db)
            state = [f"Sources failing: {failing} of {total}."] if failing else []
            if "burst" in saved.rule.on and learning():
                state.append(LEARNING)
            words = messages.digest(saved.rule, saved.digested, state)
            head = Letter(key=f"digest{saved.id}-{now}", kind="digest", time=now, **words)
            _post(db, saved, [head], now, hours.after_quiet(saved.rule, now))
            alerts.note_digest(db, saved.id, now)


def hand_over(db: Database, rule: int, now: int) -> None:
    """Gives each of a rule's unsent alerts to another rule that matched it, if there is one."""
    heirs = _soonest_first(db, now)
    for letter in alerts.shared_by(db, rule):
        if heir := next((saved for saved in heirs if saved.id in letter.other_rules), None):
            letter.other_rules.remove(heir.id)
            letter.rule, letter.due, letter.scheduled = heir.id, hours.release(heir.rule, now), now
            alerts.save(db, letter)


def _soonest_first(db: Database, now: int) -> list[Saved]:
    """A channel is told of an event by the first rule that matches."""
    return sorted(alerts.rules(db), key=lambda saved: hours.release(saved.rule, now))


def _post(db: Database, saved: Saved, letters: Iterable[Letter], now: int, due: int | None = None) -> None:
    channels, digest = saved.rule.to or alerts.services(db), saved.id if saved.rule.digest else 0
    due = due or hours.release(saved.rule, now)
    for letter in letters:
        for channel in channels:
            alerts.post(
                db, replace(letter, rule=saved.id, channel=channel, digest=digest, due=due, scheduled=now)
            )
