"""The part of the Python API that is `Newshive.alerts`."""

import re
import secrets
from dataclasses import replace
from itertools import starmap
from typing import Any

from newshive import ids
from newshive.alerting import Alert, Channel, Rule, Status
from newshive.alerts import hours, messages, posting, vetting
from newshive.alerts.courier import Courier
from newshive.alerts.matching import Matcher
from newshive.catalogue import consulting, moment
from newshive.errors import InputError, NotFoundError
from newshive.listing import Listing
from newshive.moments import to_datetime
from newshive.period import RECENT, When
from newshive.store import alerts, arrivals, privacy
from newshive.store.alerts import Letter
from newshive.store.database import Database

PATIENCE = 30
"""Seconds that a call waits for the channels to answer."""

_NAME = re.compile(r"\w[\w-]{0,39}")


class Alerts:
    """Channels, rules and the outbox. All of it works beside a running `watch`."""

    def __init__(self, db: Database, courier: Courier) -> None:
        self._db, self._courier = db, courier

    def connect(self, name: str, url: str) -> Channel:
        """Make an Apprise address a channel, or change one's. Only its owner can then read the database.

        An address can reach private hosts and local files, so never pass one from a web form.
        """
        from newshive.alerts.delivery import service_of

        if not _NAME.fullmatch(name):
            raise InputError("A channel's name is one word, such as desk. It comes before the address.")
        service = service_of(url.strip())
        privacy.restrict(self._db)
        with privacy.overwriting(self._db):
            alerts.connect(self._db, name, service, url.strip())
        return next(channel for channel in self.channels() if channel.name == name)

    def disconnect(self, name: str) -> None:
        """Forget a channel, with its address and its alerts."""
        with privacy.overwriting(self._db):
            vetting.check_channels(self._db, (name,))
            for saved in alerts.rules(self._db):
                if saved.rule.to == (name,):
                    raise InputError(f"Rule {saved.id} sends only to {name}. Remove that rule first.")
                alerts.change_rule(
                    self._db, replace(saved.rule, to=tuple(to for to in saved.rule.to if to != name))
                )
            alerts.disconnect(self._db, name)

    def channels(self) -> Listing[Channel]:
        with self._db.reading():
            return Listing(Channel, starmap(self._channel, alerts.services(self._db).items()))

    def add(self, rule: Rule) -> Rule:
        """Save a rule, unless it is saved already, and return it with its id. It fires on what comes next.

        A rule names channels and never an address, so it may come from a web form.
        """
        with self._db.writing(), consulting(self._db) as catalogue:
            vetting.check_channels(self._db, rule.to)
            rule = replace(vetting.vetted(catalogue, rule), id=None)
            vetting.warn_of_unknown_source(catalogue, rule)
            if rule not in (replace(saved, id=None) for saved in self.rules()):
                alerts.add_rule(self._db, rule, int(self._courier.clock()))
            return next(saved for saved in self.rules() if replace(saved, id=None) == rule)

    def follow(self, id: str, **terms: Any) -> Rule:
        """Get a story's bursts and articles, or a topic's bursts and new stories. Takes a rule's terms."""
        kind, _ = ids.parse(id)
        if kind not in ("story", "topic"):
            raise InputError(f"Only a story or a topic can be followed, and {id} is neither.")
        return self.add(
            Rule(**{"on": ("burst", "article" if kind == "story" else "story"), **terms, kind: id})
        )

    def rules(self) -> Listing[Rule]:
        with consulting(self._db) as catalogue:
            return Listing(Rule, (vetting.current(catalogue, saved.rule) for saved in alerts.rules(self._db)))

    def remove(self, id: int) -> Rule:
        """Forget a rule, and those of its alerts that have not gone out and that no other rule matched."""
        with self._db.writing():
            rule = self._saved(id)
            posting.hand_over(self._db, id, int(self._courier.clock()))
            alerts.remove_rule(self._db, id)
        return rule

    def backtest(
        self, rule: Rule | int, *, since: When | None = RECENT, until: When | None = None
    ) -> Listing[Alert]:
        """What a rule, or the saved one with this id, would have sent, oldest first. Nothing is sent."""
        with consulting(self._db) as catalogue:
            rule = vetting.vetted(catalogue, rule if isinstance(rule, Rule) else self._saved(rule))
            if rule.on == ("failure",):
                raise InputError("Past failures of sources are not kept, so this rule has no backtest.")
            chosen = catalogue.select(since, until)
            letters = list(Matcher(catalogue, rule).letters(arrivals.past(catalogue.view, chosen)))
            period = catalogue.period(chosen) or ()
        letters.sort(key=lambda letter: (letter.time, letter.article))
        told = (replace(one, rule=rule.id, due=hours.release(rule, one.time)) for one in letters)
        return Listing(Alert, map(self._alert, told), *map(moment, period))

    def outbox(self, *, unsent: bool = False, limit: int | None = 50) -> Listing[Alert]:
        """The alerts that wait, and then those given up or sent in the last 30 days, each newest first."""
        with self._db.reading():
            return Listing(Alert, map(self._alert, alerts.latest(self._db, unsent, limit)))

    def send(self, *, failed: bool = False) -> Listing[Alert]:
        """Try all that is due, without waiting out any back-off. Returns those that are still unsent.

        With `failed`, those that were given up begin anew.
        """
        with self._db.writing():
            if failed:
                alerts.revive(self._db)
            alerts.hasten(self._db)
        self._courier.finish(PATIENCE)
        return self.outbox(unsent=True, limit=None)

    def test(self, *channels: str) -> Listing[Alert]:
        """Send a test to these channels, or to all, once. Each alert that is returned tells how that went."""
        with self._db.reading():
            vetting.check_channels(self._db, channels)
            names = channels or alerts.services(self._db)
        key, now = f"test-{secrets.token_hex(4)}", int(self._courier.clock())
        letters = [Letter(key=key, kind="test", time=now, channel=name, **messages.TEST) for name in names]
        self._courier.send_once(letters, PATIENCE)
        return Listing(Alert, map(self._alert, letters))

    def _saved(self, id: int) -> Rule:
        for rule in self.rules():
            if rule.id == id:
                return rule
        raise NotFoundError(f"There is no rule {id}. `newshive alerts rules` lists them.")

    def _channel(self, name: str, service: str) -> Channel:
        health = alerts.health(self._db, name)
        return Channel(
            name=name,
            service=service,
            pending=health.waiting,
            failed=health.given_up,
            last_sent=moment(health.last_sent),
            last_error=health.error,
        )

    def _alert(self, letter: Letter) -> Alert:
        status = _status(letter, self._courier.clock())
        return Alert(
            key=letter.key,
            kind=letter.kind,
            subject=letter.subject,
            rule=letter.rule,
            channel=letter.channel or None,
            time=to_datetime(letter.time),
            title=letter.title,
            body=letter.body,
            status=status,
            due=moment(max(letter.due, letter.time)) if status not in ("sent", "failed") else None,
            sent=moment(letter.sent),
            attempts=letter.attempts,
            last_error=letter.error,
        )


def _status(letter: Letter, now: float) -> Status:
    if not letter.channel:
        return "backtest"
    if letter.sent:
        return "sent"
    if letter.kind == "test" or letter.due == alerts.NEVER:
        return "failed"
    return "held" if letter.due > now and not letter.attempts else "pending"
