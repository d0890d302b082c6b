"""Times every feature through each interface, with the peers beside it, and prints Markdown tables.

    uv run python benchmarks/speed.py DATA [SECTION...] [--tfidf-loop PEER.py] [--rounds 3]

DATA is the folder of evaluation data. PEER.py takes a file's path, prints each article's group and has a
constant THRESHOLD. The other peers install themselves through uv, and MiniLM comes from Hugging Face.
"""

import argparse
import os
import platform
import tempfile
import time
import traceback
from pathlib import Path

from timing import adding, asking, growing, inputs, peers, spreading
from timing.bench import Bench

SECTIONS = {
    "peers": peers.speed,
    "start": adding.start,
    "one-more": growing.one_more,
    "million": growing.million,
    "cluster": spreading.cluster,
    "stages": spreading.stages,
    "formats": adding.formats,
    "methods": adding.methods,
    "asking": asking.asking,
    "accuracy": peers.accuracy,
}
ON_REQUEST = {"live": adding.live, "beyond-memory": growing.beyond_memory, "tune": peers.tune}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "sections", nargs="*", help=f"by default {', '.join(SECTIONS)}\nonly by name: {', '.join(ON_REQUEST)}"
    )
    parser.add_argument("--tfidf-loop", type=Path, metavar="PEER.py")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_intermixed_args()
    known = SECTIONS | ON_REQUEST
    if unknown := set(options.sections) - set(known):
        parser.error(f"{', '.join(unknown)} is not among the sections: {', '.join(known)}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}")
    failed = []
    for name in options.sections or SECTIONS:
        print(f"\n## {name}\n\n{known[name].__doc__}", flush=True)
        started = time.perf_counter()
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(options.data.resolve(), Path(folder), options.tfidf_loop, options.rounds)
            try:
                # The first run on a machine compiles, and only the section `start` is about that.
                bench.run(
                    inputs.write_lines(bench.scratch / "first.jsonl", inputs.rows_of(bench.stream("wire"), 9))
                )
                known[name](bench)
            except Exception:
                traceback.print_exc()
                failed.append(name)
        print(f"\nThis section took {time.perf_counter() - started:.0f} s.")
    if failed:
        raise SystemExit(f"These sections failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
