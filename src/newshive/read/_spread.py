"""Files shared out among a cluster's workers, each of which reads its share as this process would."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from newshive.errors import InputError
from newshive.read._files import File
from newshive.read._rows import file_rows, handed_on
from newshive.read._sort import size_of
from newshive.rows import Layout, Problem, Row
from newshive.workers import Workers

_SHARE_FILES, _SHARE_BYTES = 64, 4 * 2**20
_MOST_RETURNED = 400 * 2**20
"""In bytes of rows. A WARC of 1 GB, as Common Crawl publishes them, should fit."""
_FED_BY_ONE_READER = 8
"""About how many threads one process can keep busy with pages."""


def spread_rows(
    files: Iterable[File], layout: Layout, report: Callable[[Problem], None], cluster: Workers
) -> Iterator[Row]:
    """Whatever the workers cannot take is read here, and then they only extract its pages."""
    shares = list(_shares(files))
    results: Iterable[list[Row | Problem] | None] = [None] * len(shares)
    if len(shares) >= min(cluster.threads, _FED_BY_ONE_READER):
        results = cluster.in_order(partial(_read, layout=layout, most=_MOST_RETURNED), shares)
    for share, result in zip(shares, results, strict=True):
        if result is None:
            yield from file_rows(share, layout, report, cluster.in_order)
        else:
            yield from handed_on(result, report)


def _shares(files: Iterable[File]) -> Iterator[list[File]]:
    share: list[File] = []
    for file in files:
        share.append(file)
        sizes = (_SHARE_BYTES if one.size is None else one.size for one in share)
        if len(share) == _SHARE_FILES or sum(sizes) >= _SHARE_BYTES:
            yield share
            share = []
    if share:
        yield share


def _read(share: Sequence[File], layout: Layout, most: int) -> list[Row | Problem] | None:
    """Runs on a worker. None if the files are out of its reach, or hold too much to hand back at once."""
    if not all(map(File.is_within_reach, share)):
        return None
    results: list[Row | Problem] = []
    try:
        for row in file_rows(share, layout, results.append, map):
            results.append(row)
            if (most := most - size_of(row)) < 0:
                return None
    except InputError:  # The caller may have permissions that a worker lacks. If not, it raises the same.
        return None
    return results
