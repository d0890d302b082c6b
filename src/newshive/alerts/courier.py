"""Works off the outbox. Each channel has one message under way, on a thread of its own."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from typing import NamedTuple

from newshive.alerts import hours, messages, posting
from newshive.moments import DAY, MINUTE
from newshive.store import alerts, arrivals
from newshive.store.alerts import Letter
from newshive.store.database import Database

_FIRST_WAIT, _LONGEST_WAIT = 30, 30 * MINUTE
_MOST_SINGLY, _MOST_TOGETHER = 3, 200
_GIVE_UP = 5 * MINUTE
"""On an endpoint that answers just often enough for no socket to time out."""
_LINGER = 3
_KEPT = 30 * DAY

Clock = Callable[[], float]


class _Trip(NamedTuple):
    letters: Sequence[Letter]
    error: Future[str | None]
    began: float


class Courier:
    def __init__(self, db: Database, learning: Callable[[], bool]) -> None:
        self._db, self._learning = db, learning
        self._trips: dict[str, _Trip] = {}
        self._failing: set[str] = set()
        self._told_of_undated = False
        self.clock: Clock = time.time

    @contextmanager
    def going_by(self, clock: Clock) -> Iterator[None]:
        usual, self.clock = self.clock, clock
        try:
            yield
        finally:
            self.clock = usual

    def post(self, first_position: int) -> None:
        """Takes on the alerts that the articles from there on raise. The caller holds the transaction."""
        if not alerts.rules(self._db):
            return
        posting.post_news(self._db, first_position, int(self.clock()))
        if not self._told_of_undated and arrivals.any_undated(self._db, first_position):
            self._told_of_undated = True
            logging.getLogger("newshive").warning("Articles with no date may be old, and raise no alerts.")

    def turn(self) -> None:
        """Notes what has come back, and starts what is due. It waits for no endpoint."""
        now = int(self.clock())
        for channel, trip in list(self._trips.items()):
            if trip.error.done() or time.monotonic() - trip.began > _GIVE_UP:
                self._note(channel, trip.letters, _outcome(trip.error), now)
                del self._trips[channel]
        with self._db.reading():
            digests = any(posting.digest_is_due(saved, now) for saved in alerts.rules(self._db))
            idle = alerts.services(self._db).keys() - self._trips
            ready = [channel for channel in idle if digests or alerts.due(self._db, channel, now, 1)]
        if ready:
            with self._db.writing():
                posting.post_digests(self._db, now, self._learning)
                claimed = [(self._claim(name, now), alerts.address(self._db, name)) for name in ready]
            for letters, url in claimed:
                if letters:
                    self._trips[letters[0].channel] = _Trip(letters, _sending(url, letters), time.monotonic())

    def linger(self) -> None:
        """Waits briefly for what has just been sent, except to channels that are failing."""
        self._wait(
            _LINGER, lambda name, trip: name not in self._failing and time.monotonic() < trip.began + _LINGER
        )

    def finish(self, patience: float) -> None:
        """Gives all that is due one attempt, for that many seconds at most."""
        self._wait(patience, lambda *_: True)

    def _wait(self, patience: float, hopeful: Callable[[str, _Trip], bool]) -> None:
        deadline = time.monotonic() + patience
        self.turn()
        while (
            any(hopeful(*pair) for pair in self._trips.items()) and (left := deadline - time.monotonic()) > 0
        ):
            wait([trip.error for trip in self._trips.values()], left, FIRST_COMPLETED)
            self.turn()

    def send_once(self, letters: Sequence[Letter], patience: float) -> None:
        """Past the outbox. Each letter is left with its outcome."""
        with self._db.reading():
            errors = [_sending(alerts.address(self._db, letter.channel), [letter]) for letter in letters]
        wait(errors, patience)
        for letter, error in zip(letters, errors, strict=True):
            letter.attempts, letter.error = 1, _outcome(error)
            letter.sent = None if letter.error else int(self.clock())

    @property
    def busy(self) -> bool:
        return bool(self._trips)

    def _claim(self, channel: str, now: int) -> list[Letter]:
        """The next message's alerts. Their retry is set first, against a kill or a second sender."""
        rules = {saved.id: saved.rule for saved in alerts.rules(self._db)}
        free = []
        for letter in alerts.due(self._db, channel, now, _MOST_TOGETHER):
            rule = rules.get(letter.rule or 0)
            if rule and (later := hours.after_quiet(rule, now)) > now:
                letter.due, letter.scheduled = later, now
                alerts.update(self._db, letter)
            else:
                free.append(letter)
        letters = [letter for letter in free if letter.digest == free[0].digest]
        if 0 < len(letters) <= _MOST_SINGLY and not letters[0].digest:
            letters = letters[:1]
        for letter in letters:
            letter.attempts += 1
            self._put_off(letter, now)
        return letters

    def _note(self, channel: str, letters: Sequence[Letter], error: str | None, now: int) -> None:
        with self._db.writing():
            for letter in letters:
                letter.error, letter.sent = error, None if error else now
                self._put_off(letter, now)
            alerts.forget_sent(self._db, min(now, letters[0].time) - _KEPT)
        if error and channel not in self._failing:
            self._failing.add(channel)
            logging.getLogger("newshive").warning(f"Cannot send alerts to {channel}: {error}. They are kept.")
        elif not error and channel in self._failing:
            self._failing.remove(channel)
            logging.getLogger("newshive").info(f"Alerts reach {channel} again.")

    def _put_off(self, letter: Letter, now: int) -> None:
        letter.due = now + min(_FIRST_WAIT << min(letter.attempts - 1, 16), _LONGEST_WAIT)
        letter.scheduled = now
        alerts.update(self._db, letter)


def _outcome(error: Future[str | None]) -> str | None:
    return error.result() if error.done() else "too slow"


def _sending(url: str, letters: Sequence[Letter]) -> Future[str | None]:
    error: Future[str | None] = Future()
    words = messages.message(letters)

    def send() -> None:
        try:
            from newshive.alerts import delivery

            error.set_result(delivery.send(url, **words))
        except Exception as fault:  # Its text may quote the address.
            error.set_result(f"a fault in Apprise ({type(fault).__name__})")

    # A pool's threads would keep the program from ending while an endpoint stalls.
    threading.Thread(target=send, daemon=True).start()
    return error
