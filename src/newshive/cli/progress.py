"""Shows how far a run has come: a bar on a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress

from newshive import Progress
from newshive.cli.terminal import console, say

_SECONDS_BETWEEN_LINES = 2


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    if not console(stderr=True).is_terminal:
        yield _Lines().tell
        return
    columns = (
        "{task.description}",
        progress.BarColumn(),
        "{task.completed:,.0f} articles",
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *columns, console=console(stderr=True), transient=True, refresh_per_second=5
    ) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda now: bar.update(
            task, description=now.stage.capitalize(), completed=now.done, total=now.total
        )


class _Lines:
    def __init__(self) -> None:
        self._started = self._told = time.monotonic()

    def tell(self, now: Progress) -> None:
        # The longer a run has lasted, the less often it speaks.
        if time.monotonic() - self._told > max(_SECONDS_BETWEEN_LINES, (self._told - self._started) / 4):
            self._told = time.monotonic()
            say(f"{now.stage.capitalize()}: {now.done:,}" + (f" of {now.total:,}" if now.total else ""))
