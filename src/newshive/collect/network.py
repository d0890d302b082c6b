"""Runs the fetcher on a thread of its own.

The caller's thread keeps the database, a long write there times no request out, and a notebook's own event
loop is not in the way.
"""

import asyncio
import math
import threading
from collections.abc import Coroutine, Iterator
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, AsyncExitStack, contextmanager
from typing import Any, Self, TypeVar

from newshive.errors import InputError
from newshive.fetch import Fetcher, Limits

T = TypeVar("T")


class Network:
    def __init__(self, delay: float) -> None:
        if not 0 <= delay < math.inf:
            raise InputError(f"The delay cannot be {delay}. Give a number of seconds, such as 5.")
        self.delay, self.fetcher = delay, Fetcher(Limits(delay=delay))
        self._closing = asyncio.Event()
        self._opened: Future[asyncio.AbstractEventLoop] = Future()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        self._loop = self._opened.result()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def start(self, job: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(job, self._loop)

    @contextmanager
    def entered(self, manager: AbstractAsyncContextManager[T]) -> Iterator[T]:
        """Keeps something else open on this thread, such as a local server."""
        stack = AsyncExitStack()
        try:
            yield self.start(stack.enter_async_context(manager)).result()
        finally:
            self.start(stack.aclose()).result()

    async def _serve(self) -> None:
        try:
            async with self.fetcher:
                self._opened.set_result(asyncio.get_running_loop())
                await self._closing.wait()
                for task in asyncio.all_tasks() - {asyncio.current_task()}:
                    task.cancel()
        except Exception as error:
            if self._opened.done():
                raise
            self._opened.set_exception(error)
