"""Times the whole `newshive run` process beside a peer, and then the commands that people wait for.

    uv run python benchmarks/speed.py PEER.py FILE... [--rounds 3]

PEER.py takes a file's path as its one argument. Runs alternate, and the medians are compared.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

NEWSHIVE = [sys.executable, "-m", "newshive"]
QUESTIONS = ["--help", "topics", "stories", "stories --since 9999d", "bursts", "show t1", "show s1"]


def measure(*command: str | Path, **environment: str) -> tuple[float, float]:
    """Seconds on the wall, and the peak of memory in MB."""
    started = time.perf_counter()
    child = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=os.environ | environment
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed")
    return time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def compilation(folder: Path) -> float:
    """How much longer a first run takes than a second."""
    one = folder / "one.jsonl"
    one.write_text('{"title": "Ferry sinks"}\n')
    first, second = (
        measure(*NEWSHIVE, "run", one, "--db", folder / f"{name}.db", NUMBA_CACHE_DIR=str(folder / "cache"))[
            0
        ]
        for name in ("first", "second")
    )
    measure(*NEWSHIVE, "run", one, "--db", folder / "usual.db")  # fills the usual cache, for what follows
    return first - second


def compare(peer: Path, file: Path, folder: Path, rounds: int) -> None:
    ours, theirs = [], []
    for round_ in range(rounds):
        db = folder / f"{file.name}-{round_}.db"
        ours.append(measure(*NEWSHIVE, "run", file, "--db", db))
        theirs.append(measure(sys.executable, peer, file))
    our_time, their_time = (median(seconds for seconds, _ in runs) for runs in (ours, theirs))
    print(f"\n{file.name}: {their_time / our_time:.2f} times the peer's speed")
    print(f"  newshive {our_time:6.2f} s {max(peak for _, peak in ours):6.0f} MB")
    print(f"  peer     {their_time:6.2f} s {max(peak for _, peak in theirs):6.0f} MB")
    for question in QUESTIONS:
        seconds = median(measure(*NEWSHIVE, *question.split(), NEWSHIVE_DB=str(db))[0] for _ in range(5))
        print(f"  {question:22} {seconds:.2f} s")
    first, later = (measure(*NEWSHIVE, "search", "bank", "--db", db)[0] for _ in range(2))
    print(f"  {'search bank':22} {later:.2f} s, after {first:.2f} s for the first search, which indexes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("peer", type=Path)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        times = [compilation(Path(tempfile.mkdtemp(dir=folder))) for _ in range(options.rounds)]
        print(f"compiling on the first run: {median(times):.1f} s ({min(times):.1f} to {max(times):.1f})")
        for file in options.files:
            compare(options.peer, file, Path(folder), options.rounds)


if __name__ == "__main__":
    main()
