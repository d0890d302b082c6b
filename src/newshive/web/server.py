"""Runs the application, on a thread or in a process of its own."""

import logging
import multiprocessing
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path

from newshive.api import Newshive
from newshive.errors import StoreError
from newshive.interrupts import spare_children
from newshive.web.listener import Listener

_INDEXING_PAUSE = 0.2
_RESTART_PAUSE = 5
_GRACE = 2
"""Seconds that requests get to finish once the server is told to stop."""


@contextmanager
def serving(db: Path, listener: Listener) -> Iterator[None]:
    """Serves from a thread until the block ends."""
    import uvicorn

    from newshive.web.app import create_app

    # Accepted sockets inherit this. Without it, each answer's body waits 40 ms for its head to be confirmed.
    listener.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        create_app(db, listener.token),
        ws="none",
        log_level="error",
        access_log=False,  # An address may hold the token.
        server_header=False,
        timeout_graceful_shutdown=_GRACE,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener.socket],), daemon=True)
    thread.start()
    stopped = threading.Event()
    threading.Thread(target=_keep_searchable, args=(db, stopped), daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
        server.should_exit = True
        thread.join(2 * _GRACE)


@contextmanager
def serving_apart(db: Path, listener: Listener) -> Iterator[None]:
    """For a busy process, in which each row that a page reads would wait its turn for the GIL.

    If the server's process dies, as when memory runs out, another takes over the same socket.
    """
    context, ended = multiprocessing.get_context("spawn"), threading.Event()
    theirs, ours = context.Pipe(duplex=False)

    def keep_alive() -> None:
        spare_children()
        while True:
            process = context.Process(target=_serve_until_closed, args=(db, listener, theirs), daemon=True)
            process.start()
            process.join()
            if ended.wait(_RESTART_PAUSE):
                return
            logging.getLogger("newshive").warning(
                f"The dashboard's process ended with status {process.exitcode}. Starting it again."
            )

    (keeper := threading.Thread(target=keep_alive, daemon=True)).start()
    try:
        yield
    finally:
        ended.set()
        ours.close()
        keeper.join(2 * _GRACE)  # A process that takes longer is a daemon, and ends with this one.


def _keep_searchable(db: Path, stopped: threading.Event) -> None:
    with suppress(StoreError), Newshive(db, create=False) as news:  # Requests report a broken database.
        while not stopped.is_set():
            news.prepare_search()
            stopped.wait(_INDEXING_PAUSE)


def _serve_until_closed(db: Path, listener: Listener, parent: Connection) -> None:
    # The pipe also closes when the parent is killed.
    with serving(db, listener), suppress(EOFError):
        parent.recv()
