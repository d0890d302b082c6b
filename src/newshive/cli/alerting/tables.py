"""Draws rules, channels and alerts."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from rich.table import Table
from rich.text import Text

from newshive import Alert, Channel, Listing, Rule
from newshive.cli.tables import when
from newshive.cli.terminal import console, say
from newshive.wording import counted, rounded, tamed


def delivery(rule: Rule) -> str:
    hours = [rule.digest and f"in a digest at {rule.digest}", rule.quiet and f"quiet {rule.quiet}"]
    zone = f" ({rule.timezone})" if any(hours) else ""
    return ", ".join(filter(None, [f"to {' and '.join(rule.to) or 'every channel'}", *hours])) + zone


def _status(alert: Alert) -> str:
    if alert.sent:
        return f"sent {when(alert.sent)}"
    if alert.status == "held":
        return f"held until {when(alert.due)}"
    if not alert.last_error:
        return "pending"
    tried = f"{alert.status} after {counted(alert.attempts, 'attempt')}: {alert.last_error}"
    return f"{tried}; next {when(alert.due)}" if alert.due else tried


_COLUMNS: dict[type, dict[str, Callable[[Any], object]]] = {
    Rule: {"id": lambda rule: rule.id, "fires on": str, "sends": delivery},
    Channel: {
        "name": lambda channel: channel.name,
        "service": lambda channel: channel.service,
        "waiting": lambda channel: channel.pending,
        "failed": lambda channel: channel.failed,
        "last sent": lambda channel: when(channel.last_sent),
        "last error": lambda channel: channel.last_error or "",
    },
    Alert: {
        "raised (UTC)": lambda alert: when(alert.time),
        "to": lambda alert: alert.channel,
        "alert": lambda alert: alert.title,
        "status": _status,
    },
}


def draw(found: Listing[Any]) -> None:
    columns = _COLUMNS[found.kind]
    table = Table(*columns, box=None, pad_edge=False, header_style="dim")
    for record in found:
        table.add_row(*(tamed(str(cell(record))) for cell in columns.values()))
    console().print(table)


def draw_backtest(found: Listing[Alert], full: bool) -> None:
    for alert in found:
        held = "" if alert.due == alert.time else f"  held until {when(alert.due)}"
        parts = (
            (when(alert.time), "dim"),
            (f"  {alert.subject:<6} ", "cyan"),
            tamed(alert.title),
            (held, "dim"),
        )
        console().print(Text.assemble(*parts), soft_wrap=True)
        if full:
            console().print(tamed(alert.body) + "\n", soft_wrap=True)
    period = ""
    if found.since and found.until:
        days = (found.until - found.since) / timedelta(days=1)
        rate = f", or {rounded(len(found) / days)} a day" if found and days >= 1 else ""
        period = f" from {when(found.since)} to {when(found.until)} UTC{rate}"
    say(f"It would have raised {counted(len(found), 'alert')}{period}.")
