"""The commands about alerts: the group `alerts`, and follow."""

from typing import Any

import click

from newshive.cli import options
from newshive.cli.alerting import channels, outbox, rules

follow = rules.follow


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


alerts = _Discreet(
    "alerts",
    short_help="Send alerts by mail, chat or webhook.",
    help="Send alerts by mail, chat or webhook. Begin with `connect`, and then `add` a rule.",
    commands=[
        *(channels.connect, channels.test, channels.channels, channels.disconnect),
        *(rules.add, rules.backtest, rules.rules, rules.remove),
        *(outbox.outbox, outbox.send),
    ],
)
