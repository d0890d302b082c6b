"""The links that one site's pages have shown, and which of its listing pages is worth a request."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from random import Random

from newshive.moments import DAY, HOUR, MINUTE
from newshive.script import bare_title
from newshive.swarm.reading import Terms, terms

LEAD_LIFE = 12 * HOUR

_OVERFULL = 1.2
"""A listing is read when it has about filled. That misses some links, and leaves requests for articles."""
_SOONEST, _IDLE, _LATEST = 2 * MINUTE, 30 * MINUTE, 3 * HOUR
_LEAST_HEADLINES, _MOST_LISTINGS, _MOST_LINKS, _MOST_LEADS = 5, 20, 500, 2000
_MEMORY, _MOST_REMEMBERED = 2 * DAY, 10_000
_SHORTEST_HEADLINE = 20
"""In bytes of UTF-8, so that it suits Chinese too."""


def is_headline(link_text: str) -> bool:
    """A link with little text is taken for part of a menu."""
    return len(link_text.encode()) >= _SHORTEST_HEADLINE


@dataclass(slots=True, eq=False)
class Lead:
    """A link with a headline."""

    url: str
    text: str
    terms: Terms
    seen: int
    listed: bool
    """Whether a listing showed it. An article's links often lead to old news."""
    taken: bool = False
    scent: dict[Terms, float] = field(default_factory=dict)
    """What each word was worth when an agent found it here."""
    appeal: float = -math.inf


@dataclass(slots=True)
class _Listing:
    asked: int | None = None
    read: int | None = None
    wait: float = 10 * MINUTE


class Frontier:
    def __init__(self, front_page: str) -> None:
        self.leads: dict[str, Lead] = {}
        """Those that have not been taken, the oldest first."""
        self._listings = {front_page: _Listing()}
        self._last_seen: dict[str, int] = {}
        self._menu: dict[str, str] = {}
        """The first page that showed each link without a headline."""
        self._sections: dict[str, bool] = {}
        """Such links that a second page has shown, and whether each has been tried."""
        self._swept = 0

    def note(self, url: str, links: Iterable[tuple[str, str]], listing: bool, now: int) -> list[Lead]:
        """Takes in a page's links with their texts, and returns the new leads."""
        self._sweep(now)
        fresh, headlines = [], 0
        for target, text in islice(links, _MOST_LINKS):
            known = self._last_seen.pop(target, None) is not None
            self._last_seen[target] = now
            if is_headline(text):
                headlines += 1
                if not known:
                    fresh.append(Lead(target, text[:300], terms(bare_title(text[:300])), now, listing))
            elif target not in self._listings and self._menu.setdefault(target, url) != url:
                self._sections.setdefault(target, False)
        self.leads |= {lead.url: lead for lead in reversed(fresh)}
        if listing and headlines >= _LEAST_HEADLINES:
            self._note_listing(url, len(fresh) / headlines, now)
        return fresh

    def _note_listing(self, url: str, new_share: float, now: int) -> None:
        if url in self._sections and new_share and len(self._listings) < _MOST_LISTINGS:
            self._listings.setdefault(url, _Listing(now))
        if known := self._listings.get(url):
            if known.read is not None:
                # One that is all new may have filled at any time since.
                fills_in = (now - known.read) * (0.5 if new_share == 1 else _OVERFULL / max(new_share, 0.1))
                known.wait = min(max((known.wait + fills_in) / 2, _SOONEST), _LATEST)
            known.read = now

    def listing_due(self, now: int, idle: bool = False) -> str | None:
        """With nothing better to do, a listing is read before it has filled."""
        for url, listing in self._listings.items():
            wait = min(listing.wait, _IDLE) if idle else listing.wait
            if listing.asked is None or abs(now - listing.asked) >= wait:
                listing.asked = now
                return url
        return None

    def explore(self, chance: Random) -> str | None:
        """A section that has not been tried, or any lead."""
        untried = [url for url, tried in self._sections.items() if not tried]
        if untried and (not self.leads or chance.random() < 0.5):
            self._sections[url := chance.choice(untried)] = True
            return url
        return self.take(chance.choice(list(self.leads.values()))) if self.leads else None

    def take(self, lead: Lead) -> str:
        lead.taken = True
        del self.leads[lead.url]
        return lead.url

    def _sweep(self, now: int) -> None:
        if abs(now - self._swept) >= HOUR:
            self._swept = now
            kept = [lead for lead in self.leads.values() if now - lead.seen < LEAD_LIFE]
            self.leads = {lead.url: lead for lead in kept[-_MOST_LEADS:]}
            latest = list(self._last_seen.items())[-_MOST_REMEMBERED:]
            seen = self._last_seen = {url: at for url, at in latest if now - at < _MEMORY}
            self._menu = {url: page for url, page in self._menu.items() if url in seen}
            self._sections = {url: tried for url, tried in self._sections.items() if url in seen}
