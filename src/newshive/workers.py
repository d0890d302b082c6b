"""Other processes that take on the stages which need no order, on this machine or on a cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Task(Protocol):
    def result(self) -> Any: ...
    def cancel(self) -> object: ...


class Workers(NamedTuple):
    submit: Callable[[Callable[[Any], Any], Any], Task]
    """Starts a function on its one argument."""
    threads: int
    """How many tasks can run at once."""

    def in_order(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Like `map`. Each thread has one task waiting and no more, so results never pile up."""
        pending: deque[Task] = deque()
        try:
            for item in items:
                pending.append(self.submit(function, item))
                if len(pending) > 2 * self.threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for task in pending:
                task.cancel()
