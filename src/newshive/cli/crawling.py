"""The command that sends the hive's agents to live sites: crawl."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from newshive import Hive, Newshive
from newshive.cli import options, settings
from newshive.cli.front_page import front_page
from newshive.cli.signals import stopping
from newshive.cli.terminal import say
from newshive.errors import FetchError
from newshive.swarming import TURNS
from newshive.wording import counted


@click.command(short_help="Let bee agents explore sites and find their stories.")
@click.argument("urls", nargs=-1, required=True, metavar="URL...")
@click.option(
    "--turns", type=click.IntRange(1), default=TURNS, show_default=True, metavar="N", help="How long it runs."
)
@options.delay
@options.db
@settings.of(Hive, without="turns")
def crawl(urls: tuple[str, ...], turns: int, delay: float, db: Path, **given: Any) -> None:
    """Let bee agents explore these sites, and show the stories that they find.

    Each site gets at most one request a turn. Ctrl-C stops the crawl, and the same command carries on.
    """
    from newshive.cli.swarm_view import swarm_view

    method = settings.chosen_method(given | {"method": Hive.name})
    with stopping() as stop, Newshive(db, method=method) as news:
        with swarm_view(turns) as show:
            crawled = news.crawl(*urls, turns=turns, delay=delay, on_turn=show, stop=stop)
        say(
            f"Added {counted(crawled.articles, 'article')} and {counted(crawled.revisions, 'revision')} "
            f"to {db} with {counted(crawled.requests, 'request')}."
        )
        if causes := Counter(failed.cause for failed in crawled.failures).most_common():
            say(f"Not read: {'; '.join(f'{count} {cause}' for cause, count in causes)}.", "yellow")
        if crawled.turns_left:
            say(f"Stopped with {counted(crawled.turns_left, 'turn')} left. The same command carries on.")
        front_page(news, db)
    if crawled.halted:
        raise FetchError(f"{crawled.halted} Try again later.")
