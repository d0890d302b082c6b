"""Other processes that take on the stages which need no order, on this machine or on a cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from typing import NamedTuple, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Workers(NamedTuple):
    executor: Executor
    threads: int
    """How many tasks can run at once."""

    @property
    def ahead(self) -> int:
        """How many tasks may be handed out and not yet taken back: enough to keep every thread busy."""
        return 2 * self.threads

    def in_order(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Like `map`. The workers wait for a slow reader, so that results never pile up."""
        pending: deque[Future[R]] = deque()
        try:
            for item in items:
                pending.append(self.executor.submit(function, item))
                if len(pending) > self.ahead:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()
