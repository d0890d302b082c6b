"""What the Python API takes and returns about alerts. Times are in UTC, except a rule's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from newshive.records import Scope

Trigger = Literal["burst", "story", "article", "failure"]
Status = Literal["pending", "held", "sent", "failed", "backtest"]
Occasion = Literal[Trigger, "digest", "test"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Rule:
    """What to tell, whom and when. An alert must pass all the filters that are given."""

    id: int | None = None
    """None until it is saved."""
    on: tuple[Trigger, ...] = ("burst",)
    """Any of: a burst, a new story, each matching article, a failing source."""
    words: str | None = None
    """Written as for search."""
    story: str | None = None
    topic: str | None = None
    source: str | None = None
    scope: Scope | None = None
    """Of bursts."""
    to: tuple[str, ...] = ()
    """The names of channels. With none, all of them."""
    quiet: str | None = None
    """Hours such as "22:00-07:00", whose alerts are held until they end."""
    digest: str | None = None
    """A time such as "08:00", at which each day's alerts go out together."""
    timezone: str = "UTC"
    """The IANA zone of `quiet` and `digest`."""

    def __post_init__(self) -> None:
        for name in ("on", "to"):
            given: str | Sequence[str] = getattr(self, name)
            object.__setattr__(
                self, name, (given,) if isinstance(given, str) else tuple(dict.fromkeys(given))
            )

    def __str__(self) -> str:
        events = {"burst": f"{self.scope or ''} bursts", "story": "new stories", "article": "articles"}
        parts = (
            " and ".join(events.get(trigger, "failing sources").strip() for trigger in self.on),
            self.words and f"with {self.words}",
            *(group and f"in {group}" for group in (self.story, self.topic)),
            self.source and f"from {self.source}",
        )
        return " ".join(filter(None, parts))


@dataclass(frozen=True, slots=True, kw_only=True)
class Channel:
    """Somewhere to send alerts. Its address is a secret, and is in no record."""

    name: str
    service: str
    pending: int
    failed: int
    """How many alerts were given up, since it kept refusing them."""
    last_sent: datetime | None
    last_error: str | None
    """Of its latest attempt, if that failed."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Alert:
    """One event, as it is told to one channel."""

    key: str
    """Names the event, and ends the message, so that a repeat can be recognised."""
    kind: Occasion
    subject: str | None
    """The id of the burst, story or article."""
    rule: int | None
    channel: str | None
    """None in a backtest."""
    time: datetime
    """When it was raised."""
    title: str
    body: str
    status: Status
    """A "held" one waits for the end of quiet hours, or for its digest. A "failed" one is not tried again."""
    due: datetime | None
    """When it is to go out, or to be tried again."""
    sent: datetime | None = None
    attempts: int = 0
    last_error: str | None = None
