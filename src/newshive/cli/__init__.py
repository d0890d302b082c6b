"""The command line. It calls the Python API and draws what comes back."""

import signal


def main() -> None:
    # Ctrl-C during an import would show a traceback, or crash an extension. Nothing is open yet.
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from newshive.cli.app import run

    signal.signal(signal.SIGINT, usual)
    run()
