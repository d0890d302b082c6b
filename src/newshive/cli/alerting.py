"""The commands about alerts: the group `alerts`, and follow."""

import sys
from pathlib import Path
from typing import Any, get_args

import click

from newshive import Alert, Newshive, Rule
from newshive.alerting import Trigger
from newshive.cli import options
from newshive.cli.terminal import print_json, say
from newshive.period import RECENT
from newshive.records import Scope
from newshive.wording import counted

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


class _Discreet(options.InOrderOfUse):
    """Click's errors quote the word that is out of place, which here may be an address."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if "://" not in error.format_message():
                raise
            raise click.UsageError(
                "An address is out of place, and is not shown since it may hold a secret. Only "
                "`newshive alerts connect NAME URL` takes one, and NAME is one word.",
                error.ctx,
            ) from None


@click.group(cls=_Discreet, short_help="Send alerts by mail, chat or webhook.")
def alerts() -> None:
    """Send alerts by mail, chat or webhook. Begin with `connect`, and then `add` a rule."""


@alerts.command(short_help="Make an Apprise address a channel.")
@click.argument("name")
@click.argument("url", required=False)
@options.db
def connect(name: str, url: str | None, db: Path) -> None:
    """Make an Apprise address, such as ntfys://ntfy.sh/TOPIC, a channel called NAME.

    With no URL it is read from standard input, which keeps it out of the shell's history.
    """
    if url is None:
        url = (
            click.prompt("Address", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
        )
    with Newshive(db) as news:
        channel = news.alerts.connect(name, url)
    say(f"Connected {channel.name} ({channel.service}). Only you can read {db} now.")
    say(f"Next: newshive alerts test{options.db_option(db)}    Then: alerts add, follow", "dim")


@alerts.command()
@click.argument("channels", nargs=-1, metavar="[CHANNEL]...")
@options.db
def test(channels: tuple[str, ...], db: Path) -> None:
    """Send a test alert to these channels, or to all."""
    with Newshive(db, create=False) as news:
        tried = news.alerts.test(*channels)
    for alert in tried:
        outcome = "sent" if alert.sent else f"{alert.last_error}. Check its address, and connect it again"
        say(f"{alert.channel}: {outcome}.", "" if alert.sent else "red")
    if not all(alert.sent for alert in tried):
        raise SystemExit(1)


@alerts.command()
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


@alerts.command(short_help="Show what a rule would have sent.")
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
        from newshive.cli.alert_tables import draw_backtest

        draw_backtest(found, full)


@alerts.command()
@options.as_json
@options.db
def rules(as_json: bool, db: Path) -> None:
    """List the rules."""
    with Newshive(db, create=False) as news:
        _list(news.alerts.rules(), as_json, "No rules yet. Add one with `newshive alerts add`.")


@alerts.command()
@options.as_json
@options.db
def channels(as_json: bool, db: Path) -> None:
    """List the channels and the health of each."""
    with Newshive(db, create=False) as news:
        _list(news.alerts.channels(), as_json, "No channels yet. Add one with `newshive alerts connect`.")


@alerts.command()
@click.option("--unsent", is_flag=True, help="Only those that wait.")
@click.option("--limit", type=click.IntRange(0, 10**9), default=50, show_default=True, metavar="N")
@options.as_json
@options.db
def outbox(unsent: bool, limit: int, as_json: bool, db: Path) -> None:
    """List the alerts that wait, and those sent lately."""
    with Newshive(db, create=False) as news:
        _list(news.alerts.outbox(unsent=unsent, limit=limit), as_json, "The outbox is empty.")


@alerts.command()
@options.db
def send(db: Path) -> None:
    """Try the waiting alerts now, as `watch` does by itself."""
    with Newshive(db, create=False) as news:
        before = _sent(news)
        left = news.alerts.send()
        sent = len(_sent(news) - before)
    failed = sum(alert.status == "pending" for alert in left)
    parts = (
        f"Sent {counted(sent, 'alert')}." if sent or failed else "No alerts are due.",
        f"{counted(failed, 'alert')} could not be sent; `newshive alerts outbox` says why." if failed else "",
        f"Held for later: {len(left) - failed:,}." if len(left) > failed else "",
    )
    say(" ".join(filter(None, parts)))
    if failed:
        raise SystemExit(1)


@alerts.command()
@click.argument("rule", type=int)
@options.db
def remove(rule: int, db: Path) -> None:
    """Remove a rule, and the waiting alerts that no other rule matched."""
    with Newshive(db, create=False) as news:
        say(f"Removed rule {rule}: {news.alerts.remove(rule)}.")


@alerts.command()
@click.argument("name")
@options.db
def disconnect(name: str, db: Path) -> None:
    """Forget a channel, with its address and alerts."""
    with Newshive(db, create=False) as news:
        news.alerts.disconnect(name)
    say(f"Disconnected {name}.")


def _given(terms: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in terms.items() if value}


def _sent(news: Newshive) -> set[Alert]:
    return {alert for alert in news.alerts.outbox(limit=None) if alert.sent}


def _confirm(news: Newshive, rule: Rule, db: Path) -> None:
    from newshive.cli.alert_tables import delivery

    say(f"Rule {rule.id}: {rule}; {delivery(rule)}.")
    if rule.on != ("failure",):
        say(f"Next: newshive alerts backtest {rule.id}{options.db_option(db)}", "dim")


def _list(found: Any, as_json: bool, nothing: str) -> None:
    if as_json:
        print_json(list(found))
    elif found:
        from newshive.cli.alert_tables import draw

        draw(found)
    else:
        say(nothing)
