"""The commands about the alerts that have been raised."""

from pathlib import Path

import click

from newshive import Alert, Newshive
from newshive.cli import options
from newshive.cli.alerting.listing import print_listing
from newshive.cli.terminal import say
from newshive.wording import counted


@click.command()
@click.option("--unsent", is_flag=True, help="Only those that wait.")
@click.option("--limit", type=click.IntRange(0, 10**9), default=50, show_default=True, metavar="N")
@options.as_json
@options.db
def outbox(unsent: bool, limit: int, as_json: bool, db: Path) -> None:
    """List the alerts that wait, and those sent lately."""
    with Newshive(db, create=False) as news:
        print_listing(news.alerts.outbox(unsent=unsent, limit=limit), as_json, "The outbox is empty.")


@click.command()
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


def _sent(news: Newshive) -> set[Alert]:
    return {alert for alert in news.alerts.outbox(limit=None) if alert.sent}
