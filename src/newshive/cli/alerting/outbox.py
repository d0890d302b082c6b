"""The commands about the alerts that have been raised."""

from collections import Counter
from pathlib import Path

import click

from newshive import Alert, Newshive
from newshive.cli import options
from newshive.cli.alerting.listing import print_listing
from newshive.cli.terminal import say
from newshive.wording import counted


@click.command()
@click.option("--unsent", is_flag=True, help="Only those that wait or have failed.")
@click.option("--limit", type=click.IntRange(0, 10**9), default=50, show_default=True, metavar="N")
@options.as_json
@options.db
def outbox(unsent: bool, limit: int, as_json: bool, db: Path) -> None:
    """List the alerts that wait, have failed or were sent."""
    with Newshive(db, create=False) as news:
        print_listing(news.alerts.outbox(unsent=unsent, limit=limit), as_json, "The outbox is empty.")


@click.command()
@click.option("--failed", is_flag=True, help="Also those that were given up, since they kept being refused.")
@options.db
def send(failed: bool, db: Path) -> None:
    """Try the waiting alerts now, as `watch` does by itself."""
    with Newshive(db, create=False) as news:
        before = _sent(news)
        left = Counter(alert.status for alert in news.alerts.send(failed=failed))
        sent = len(_sent(news) - before)
    stuck = left["pending"]
    parts = (
        f"Sent {counted(sent, 'alert')}." if sent or stuck else "No alerts are due.",
        f"{counted(stuck, 'alert')} could not be sent; `newshive alerts outbox` says why." if stuck else "",
        f"Held for later: {left['held']:,}." if left["held"] else "",
        f"Given up: {left['failed']:,}, which --failed tries again." if left["failed"] else "",
    )
    say(" ".join(filter(None, parts)))
    if stuck:
        raise SystemExit(1)


def _sent(news: Newshive) -> set[Alert]:
    return {alert for alert in news.alerts.outbox(limit=None) if alert.sent}
