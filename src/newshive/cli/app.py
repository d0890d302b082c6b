"""The program: its commands, and what becomes of errors."""

import atexit
import gc
import logging
import os
import sys
from pathlib import Path

import click

from newshive.cli import (
    adding,
    alerting,
    briefing,
    configuration,
    correcting,
    crawling,
    evaluating,
    exporting,
    listings,
    options,
    serving,
    showing,
    sources,
    upkeep,
    watching,
)
from newshive.cli.terminal import say
from newshive.errors import NewshiveError


def _configure(config: Path | None) -> None:
    click.get_current_context().default_map = configuration.defaults(app, config)


app = options.InOrderOfUse(
    callback=_configure,
    help="Group news into stories and topics as it arrives, and flag bursts. Start with `newshive demo`.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    commands=[
        *(adding.demo, adding.run),
        *(sources.add, sources.remove, sources.sources, watching.watch, crawling.crawl, serving.serve),
        *(alerting.alerts, alerting.follow),
        briefing.brief,
        *(listings.topics, listings.stories, listings.bursts, showing.show, listings.search),
        *(correcting.rename, correcting.merge, correcting.move, correcting.mute),
        *(correcting.undo, correcting.corrections),
        *(exporting.export, evaluating.evaluate),
        *(upkeep.backup, upkeep.prune, upkeep.rebuild),
    ],
)
click.option(
    "--config",
    type=Path,
    envvar="NEWSHIVE_CONFIG",
    show_envvar=True,
    metavar="FILE",
    help=f"A TOML file of settings; by default {configuration.FILE}, if there is one.",
)(app)
click.version_option(package_name="newshive")(app)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def run() -> None:
    # Rows and imports make few cycles, and looking for them as often as usual takes a tenth of the time.
    gc.set_threshold(200_000, 50, 50)
    atexit.register(gc.freeze)  # Nor is it worth looking through all of Numba on the way out.
    # A kernel that has finished waits this long for the GIL, and its core idles meanwhile.
    sys.setswitchinterval(0.0005)
    logger = logging.getLogger("newshive")
    logger.setLevel(logging.INFO)
    logger.addHandler(_Notices())
    try:
        app(prog_name="newshive")
    except (NewshiveError, OSError) as error:
        say(f"Error: {error}", "red")
        sys.exit(1)
    except MemoryError:
        say(
            "Error: Out of memory. Allow about 1.2 GB, and run the command again; what was stored is safe.",
            "red",
        )
        sys.exit(1)
    except Exception as error:
        if os.environ.get("NEWSHIVE_DEBUG"):
            raise
        say(f"Error: {error!r}. This is a fault in newshive; set NEWSHIVE_DEBUG=1 to see where.", "red")
        sys.exit(1)
