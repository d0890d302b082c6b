"""The commands that say what is worth an alert."""

from pathlib import Path
from typing import Any, get_args

import click

from newshive import Newshive, Rule
from newshive.alerting import Trigger
from newshive.cli import options
from newshive.cli.alerting.listing import print_listing
from newshive.cli.terminal import print_json, say
from newshive.period import RECENT
from newshive.records import Scope

_terms = options.together(
    click.option(
        "--on",
        type=click.Choice(get_args(Trigger)),
        multiple=True,
        help="Fire on a burst, a new story, each article or a failing source. May be repeated.",
    ),
    click.option("--words", metavar="QUERY", help="Only with these words, written as for search."),
    click.option("--source", metavar="NAME", help="Only this outlet."),
    click.option("--scope", type=click.Choice(get_args(Scope)), help="Only such bursts."),
    click.option("--quiet", metavar="22:00-07:00", help="Hold alerts during these hours."),
    click.option("--digest", metavar="08:00", help="Send each day's alerts together, at this time."),
    click.option("--timezone", metavar="ZONE", help="The zone of those times; by default UTC."),
)
_groups = options.together(
    click.option("--topic", metavar="ID", help="Only this topic."),
    click.option("--story", metavar="ID", help="Only this story."),
)
_to = click.option("--to", metavar="CHANNEL", multiple=True, help="By default all. May be repeated.")


@click.command()
@_terms
@_groups
@_to
@options.db
def add(db: Path, **terms: Any) -> None:
    """Add a rule. With no options, it sends every burst."""
    with Newshive(db, create=False) as news:
        _confirm(news, news.alerts.add(Rule(**_given(terms))), db)


@click.command(short_help="Get alerts about a story or topic.")
@click.argument("id")
@_terms
@_to
@options.db
def follow(id: str, db: Path, **terms: Any) -> None:
    """Get a story's bursts and articles, or a topic's bursts and new stories, through any merges."""
    with Newshive(db, create=False) as news:
        _confirm(news, news.alerts.follow(id, **_given(terms)), db)


@click.command(short_help="Show what a rule would have sent.")
@click.argument("rule", type=int, required=False)
@_terms
@_groups
@click.option("--since", default=RECENT, show_default=True, metavar="WHEN", help="As for listings.")
@click.option("--until", metavar="WHEN", help="As for listings.")
@click.option("--all", "all_", is_flag=True, help="From the start of the stream.")
@click.option("--full", is_flag=True, help="Show each alert's whole text.")
@options.as_json
@options.db
def backtest(
    rule: int | None,
    since: str,
    until: str | None,
    all_: bool,
    full: bool,
    as_json: bool,
    db: Path,
    **terms: Any,
) -> None:
    """Show what the saved RULE, or the one that the options describe, would have sent. Nothing is sent."""
    if rule is not None and _given(terms):
        raise click.UsageError("Give a saved rule's number or the options of a new one, and not both.")
    with Newshive(db, create=False) as news:
        tried = Rule(**_given(terms)) if rule is None else rule
        found = news.alerts.backtest(tried, since=None if all_ else since, until=until)
    if as_json:
        print_json(list(found))
    else:
        from newshive.cli.alerting.tables import draw_backtest

        draw_backtest(found, full)


@click.command()
@options.as_json
@options.db
def rules(as_json: bool, db: Path) -> None:
    """List the rules."""
    with Newshive(db, create=False) as news:
        print_listing(news.alerts.rules(), as_json, "No rules yet. Add one with `newshive alerts add`.")


@click.command(short_help="Remove a rule.")
@click.argument("rule", type=int)
@options.db
def remove(rule: int, db: Path) -> None:
    """Remove a rule, and the waiting alerts that no other rule matched."""
    with Newshive(db, create=False) as news:
        say(f"Removed rule {rule}: {news.alerts.remove(rule)}.")


def _given(terms: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in terms.items() if value}


def _confirm(news: Newshive, rule: Rule, db: Path) -> None:
    from newshive.cli.alerting.tables import delivery

    say(f"Rule {rule.id}: {rule}; {delivery(rule)}.")
    if rule.on != ("failure",):
        say(f"Next: newshive alerts backtest {rule.id}{options.db_option(db)}", "dim")
