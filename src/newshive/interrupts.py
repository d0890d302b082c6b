"""Keeps a terminal's Ctrl-C, which goes to a whole group of processes, from those that we start."""

import signal
import sys
from multiprocessing import resource_tracker


def spare_children() -> None:
    """For a thread other than the main one. What it starts from now on leaves Ctrl-C to this process."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # Its own start would lift the block.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
