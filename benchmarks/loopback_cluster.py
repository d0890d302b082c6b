"""A Dask scheduler and its workers as processes of their own, reachable from this machine only."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from distributed import Client

_PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class LoopbackCluster:
    def __init__(self, folder: Path) -> None:
        self._folder, self._running = folder, ExitStack()
        self.workers: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        with ExitStack() as undo:
            undo.push(self)
            card = self._folder / "scheduler.json"
            self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", str(card))
            while not (card.exists() and card.read_text().endswith("}")):
                if self.scheduler.poll() is not None:
                    raise RuntimeError("The scheduler did not start.")
                time.sleep(0.05)
            self.address = json.loads(card.read_text())["address"]
            self.client = self._running.enter_context(Client(self.address, set_as_default=False))
            undo.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def grow_to(self, count: int) -> None:
        """Workers have one thread each and no nanny, so one that is killed stays dead."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        options = ["--nthreads", "1", "--no-nanny", "--local-directory", str(self._folder)]
        self.workers += [
            self._start("worker", self.address, *options) for _ in range(count - len(self.workers))
        ]
        self.client.wait_for_workers(count, timeout=120)

    def _start(self, role: str, *options: str) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "dask", role, *options, *_PRIVATE]
        process = subprocess.Popen(command, cwd=self._folder, stderr=subprocess.DEVNULL)
        self._running.callback(process.wait)
        self._running.callback(process.kill)
        return process
