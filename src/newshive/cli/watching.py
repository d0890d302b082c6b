"""The command that follows the sources: watch."""

from contextlib import nullcontext
from pathlib import Path
from typing import get_args

import click

from newshive import Newshive
from newshive.cli import options, serving
from newshive.cli.signals import stopping
from newshive.cli.terminal import say
from newshive.following import Forage
from newshive.wording import LEARNING, counted


@click.command(short_help="Follow the sources, and show news as it comes.")
@click.option("--once", is_flag=True, help="Poll every source once and exit, as for cron.")
@click.option(
    "--forage",
    type=click.Choice(get_args(Forage)),
    default="greedy",
    show_default=True,
    help="How spare requests to the sources' sites are spent on links about rising stories.",
)
@options.delay
@options.bursts_per_day
@serving.address_options
@click.option("--no-dashboard", is_flag=True, help="Serve nothing.")
@options.db
def watch(
    once: bool,
    forage: Forage,
    delay: float,
    bursts_per_day: float | None,
    port: int | None,
    host: str | None,
    no_dashboard: bool,
    db: Path,
) -> None:
    """Follow the sources, show new stories and bursts as they come, and serve the dashboard.

    Ctrl-C stops it, and the next run carries on. With --once, it exits with 1 if every source is failing.
    """
    from newshive.cli.ticker import Ticker

    # A settings file may name them for every command.
    typed = map(click.get_current_context().get_parameter_source, ("port", "host"))
    if (once or no_dashboard) and click.core.ParameterSource.COMMANDLINE in typed:
        raise click.UsageError(
            "With --once or --no-dashboard nothing is served, so give no --port or --host."
        )
    dashboard = nullcontext() if once or no_dashboard else serving.in_background(db, host, port)
    with stopping() as stop, Newshive(db, bursts_per_day=bursts_per_day) as news, dashboard:
        count, ticker = len(news.sources()), Ticker(news)
        if count:
            say(f"Watching {counted(count, 'source')}. Times are in UTC. Ctrl-C stops.", "dim")
            if news.overview().learning:
                say(LEARNING, "dim")
        elif not once:
            say("No sources yet. Add some from another terminal with `newshive add URL`.", "yellow")
        watched = news.watch(once=once, forage=forage, delay=delay, on_update=ticker.show, stop=stop)
    ticker.conclude(watched, stop.is_set())
    if once and watched.all_failing:
        raise SystemExit(1)
    if watched.articles:
        say(f"Next: newshive stories{options.db_option(db)}    Also: topics, bursts, search, sources", "dim")
