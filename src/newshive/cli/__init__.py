"""The command line. It calls the Python API and draws what comes back."""

from newshive.cli.app import main

__all__ = ["main"]
