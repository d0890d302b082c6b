"""Works off the outbox. Each channel has one trip under way at most."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import contextmanager

from newshive.alerting import Rule
from newshive.alerts import hours, posting
from newshive.alerts.bundling import Report
from newshive.alerts.trip import Trip
from newshive.moments import DAY, MINUTE
from newshive.store import alerts, arrivals
from newshive.store.alerts import Letter
from newshive.store.database import Database

_FIRST_WAIT, _LONGEST_WAIT = 30, 30 * MINUTE
_MOST_SINGLY = 3
_LONGEST_SILENCE = 5 * MINUTE
"""Ends a trip to an endpoint that answers just often enough for no socket to time out."""
_LINGER = 3
_KEPT = 30 * DAY
_LOG = logging.getLogger("newshive")

Clock = Callable[[], float]


class Courier:
    def __init__(self, db: Database, learning: Callable[[], bool]) -> None:
        self._db, self._learning = db, learning
        self._trips: dict[str, Trip] = {}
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
            _LOG.warning("Articles with no date may be old, and raise no alerts.")

    def turn(self) -> None:
        """Notes what has come back, and starts what is due. It waits for no endpoint."""
        now = int(self.clock())
        for channel, trip in list(self._trips.items()):
            over = trip.ended.done() or time.monotonic() - trip.last_heard > _LONGEST_SILENCE
            self._note(channel, trip.close() if over else trip.news(), now)
            if over:
                del self._trips[channel]
        with self._db.reading():
            digests = any(posting.digest_is_due(saved, now) for saved in alerts.rules(self._db))
            idle = alerts.services(self._db).keys() - self._trips
            ready = [channel for channel in idle if digests or alerts.due(self._db, channel, now, 1)]
        if ready:
            with self._db.writing():
                posting.post_digests(self._db, now, self._learning)
                rules = {saved.id: saved.rule for saved in alerts.rules(self._db)}
                claimed = [(self._claim(name, rules, now), alerts.address(self._db, name)) for name in ready]
            for letters, url in claimed:
                if letters:
                    self._trips[letters[0].channel] = Trip(url, letters, rules.get(letters[0].digest))

    def linger(self) -> None:
        """Waits briefly for what has just been sent, except to channels that are failing."""
        self._wait(
            _LINGER, lambda name, trip: name not in self._failing and time.monotonic() < trip.began + _LINGER
        )

    def finish(self, patience: float) -> None:
        """Gives all that is due one attempt, for that many seconds at most."""
        self._wait(patience, lambda *_: True)

    def _wait(self, patience: float, hopeful: Callable[[str, Trip], bool]) -> None:
        deadline = time.monotonic() + patience
        self.turn()
        while (
            any(hopeful(*pair) for pair in self._trips.items()) and (left := deadline - time.monotonic()) > 0
        ):
            # A long trip's progress is noted as it goes, so that a kill repeats little.
            wait([trip.ended for trip in self._trips.values()], min(left, 1), FIRST_COMPLETED)
            self.turn()

    def send_once(self, letters: Sequence[Letter], patience: float) -> None:
        """Past the outbox. Each letter is left with its outcome."""
        with self._db.reading():
            trips = [Trip(alerts.address(self._db, letter.channel), [letter]) for letter in letters]
        wait([trip.ended for trip in trips], patience)
        for letter, trip in zip(letters, trips, strict=True):
            [(_, failure)] = trip.close()
            letter.attempts, letter.error = 1, failure.reason if failure else None
            letter.sent = None if letter.error else int(self.clock())

    @property
    def busy(self) -> bool:
        return bool(self._trips)

    def _claim(self, channel: str, rules: dict[int, Rule], now: int) -> list[Letter]:
        """The next trip's alerts. Their retry is set first, against a kill or a second sender."""
        free = []
        for letter in alerts.due(self._db, channel, now):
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

    def _note(self, channel: str, reports: Sequence[Report], now: int) -> None:
        if not reports:
            return
        with self._db.writing():
            for letters, failure in reports:
                for letter in letters:
                    letter.error, letter.sent = (failure.reason, None) if failure else (None, now)
                    letter.refusals += bool(failure and failure.refusal)
                    if failure and failure.final:
                        self._give_up(letter, now)
                    else:
                        self._put_off(letter, now)
            alerts.forget_settled(self._db, min(now, reports[0].letters[0].time) - _KEPT)
        error = next((failure.reason for _, failure in reports if failure and not failure.final), None)
        if error and channel not in self._failing:
            self._failing.add(channel)
            _LOG.warning(f"Cannot send alerts to {channel}: {error}. They are kept.")
        elif not error and channel in self._failing:
            self._failing.remove(channel)
            _LOG.info(f"Alerts reach {channel} again.")

    def _give_up(self, letter: Letter, now: int) -> None:
        letter.due, letter.scheduled = alerts.NEVER, now
        alerts.update(self._db, letter)
        _LOG.warning(
            f"Gave up on the alert {letter.key}, which {letter.channel} keeps refusing: {letter.error}. "
            "`newshive alerts send --failed` tries it again."
        )

    def _put_off(self, letter: Letter, now: int) -> None:
        letter.due = now + min(_FIRST_WAIT << min(letter.attempts - 1, 16), _LONGEST_WAIT)
        letter.scheduled = now
        alerts.update(self._db, letter)
