"""Shows a crawl as it goes: a live panel on a terminal, and a line now and then in a log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.console import Group
from rich.live import Live
from rich.table import Column, Table

from newshive import Crawled
from newshive.cli.terminal import console, say
from newshive.wording import counted, tamed

_WORDS, _LINES, _BAR = 8, 20, 40


@contextmanager
def swarm_view(turns: int) -> Iterator[Callable[[Crawled], None]]:
    if not console(stderr=True).is_terminal:
        yield partial(_tell, turns)
        return
    with Live("Asking for the first pages.", console=console(stderr=True), transient=True) as live:
        yield lambda crawled: live.update(_panel(turns, crawled))


def _status(turns: int, crawled: Crawled) -> str:
    return f"Turn {turns - crawled.turns_left:,} of {turns:,}, {counted(crawled.requests, 'request')}"


def _tasks(crawled: Crawled) -> dict[str, int]:
    return {task: getattr(crawled.turn, task) for task in ("foraging", "dancing", "observing")}


def _tell(turns: int, crawled: Crawled) -> None:
    if crawled.turns_left % max(1, turns // _LINES) == 0:
        tasks = ", ".join(f"{count} {task}" for task, count in _tasks(crawled).items())
        words = ", ".join(dance.word for dance in crawled.dances[:5])
        say(f"{_status(turns, crawled)}: {tasks}. {words}")


def _panel(turns: int, crawled: Crawled) -> Group:
    tasks, bars = _tasks(crawled), Table.grid("", Column(justify="right", width=4), "", padding=(0, 1))
    for task, count in tasks.items():
        bars.add_row(task, str(count), "█" * (_BAR * count // sum(tasks.values())))
    numbers = (Column(name, justify="right") for name in ("dancers", "foragers", "popularity"))
    words = Table(Column("story word", width=30), *numbers, box=None, pad_edge=False, header_style="dim")
    for dance in crawled.dances[:_WORDS]:
        words.add_row(tamed(dance.word), str(dance.dancers), str(dance.foragers), f"{dance.popularity:.2f}")
    return Group(f"{_status(turns, crawled)}. Ctrl-C stops.", bars, words)
