"""An alert rule that is described in an address, so that its backtest can be linked to."""

from typing import Annotated, Literal

from fastapi import Depends, Query

from newshive.alerting import Rule, Trigger
from newshive.records import Scope


async def _draft(
    on: Annotated[tuple[Trigger, ...], Query(description="May be repeated.")] = ("burst",),
    words: str = "",
    story: str = "",
    topic: str = "",
    source: str = "",
    scope: Literal[Scope, ""] = "",
    to: Annotated[tuple[str, ...], Query(description="Channels; by default all.")] = (),
    quiet: Annotated[str, Query(description="Such as 22:00-07:00.")] = "",
    digest: Annotated[str, Query(description="Such as 08:00.")] = "",
    timezone: str = "UTC",
) -> Rule:
    return Rule(
        on=on,
        words=words or None,
        story=story or None,
        topic=topic or None,
        source=source or None,
        scope=scope or None,
        to=to,
        quiet=quiet or None,
        digest=digest or None,
        timezone=timezone,
    )


Drafted = Annotated[Rule, Depends(_draft)]
