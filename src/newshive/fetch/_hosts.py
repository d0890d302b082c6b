"""A host's queue."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from newshive.errors import HostDownError, NetworkError, RetryLaterError
from newshive.fetch._records import Limits

_FAILURES = 2
_REST = 30
_SECOND_CHANCE = 0.25


class PausedError(RetryLaterError):
    """Names the host that asked for the pause, which after a redirect is not the one that was asked."""

    def __init__(self, message: str, retry_after: float, host: str) -> None:
        super().__init__(message, retry_after)
        self.origin = f"http://{host}"  # A host's queue serves both schemes.


class Host:
    """Lets one request through at a time, in the order of asking, and keeps them apart."""

    def __init__(self, name: str, limits: Limits) -> None:
        self.crawl_delay = 0.0
        self._name, self._limits = name, limits
        self._queue = asyncio.Lock()
        self._last_end = self._paused_until = -math.inf
        self._failures = 0

    def pause(self, seconds: float) -> None:
        self._paused_until = time.monotonic() + seconds

    def is_idle(self) -> bool:
        return not self._queue.locked() and self.wait() < -_REST

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[float]:
        """Gives the seconds that the request may take: fewer, just after one that went unanswered."""
        async with self._queue:
            # Otherwise each request in a dead host's queue would wait out its own time limit.
            if self._failures >= _FAILURES and (rest := self._last_end + _REST - time.monotonic()) > 0:
                raise HostDownError(
                    f"{self._name} failed to answer its last {self._failures} requests.", rest
                )
            while (wait := self.wait()) > 0:
                if wait > max(self._limits.patience, self._limits.delay):
                    raise PausedError(
                        f"{self._name} asks to be left alone for {wait:.0f} s more.", wait, self._name
                    )
                await asyncio.sleep(wait)
            doubted = self._failures and time.monotonic() < self._last_end + _REST
            try:
                yield self._limits.seconds * (_SECOND_CHANCE if doubted else 1)
                self._failures = 0
            except NetworkError:
                self._failures += 1
                raise
            finally:
                self._last_end = time.monotonic()

    def wait(self) -> float:
        ready = self._last_end + max(self._limits.delay, self.crawl_delay)
        return max(ready, self._paused_until) - time.monotonic()
