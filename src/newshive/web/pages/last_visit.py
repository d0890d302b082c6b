"""Remembers in a cookie how far the stream had come when the reader last looked."""

import re
import time
from typing import NamedTuple, Self

from fastapi import Response

from newshive import ids
from newshive.records import Overview
from newshive.web.visit import Visit

_PAUSE = 30 * 60
"""Seconds away after which a visit is a new one."""
_COOKIE = re.compile(r"a(\d{1,18})-(\d{1,11})-a(\d{1,18})-(\d{1,11})", re.ASCII)


class Look(NamedTuple):
    mark: str
    time: int

    @classmethod
    def now(cls, mark: str) -> Self:
        return cls(mark, int(time.time()))


class Looks(NamedTuple):
    before: Look
    """The end of the previous visit. On a first visit, its own beginning, with no time."""
    latest: Look

    @classmethod
    def of(cls, visit: Visit, stream: Overview) -> Self:
        now = Look.now(ids.article_key(stream.articles))
        kept = _COOKIE.fullmatch(visit.recall("looked"))
        if not kept or int(kept[3]) > stream.articles:  # The database may have been made anew.
            return cls(Look(now.mark, 0), now)
        before, latest = Look(f"a{kept[1]}", int(kept[2])), Look(f"a{kept[3]}", int(kept[4]))
        return cls(latest if now.time - latest.time > _PAUSE else before, now)

    def keep(self, visit: Visit, response: Response) -> None:
        visit.remember(response, "looked", "-".join(map(str, (*self.before, *self.latest))))
