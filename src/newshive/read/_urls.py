"""The files that a URL stands for."""

import glob
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from newshive.errors import InputError, needing_cluster_extra
from newshive.read._files import File, as_os_errors, unreadable
from newshive.read._inputs import is_wanted, nothing_in
from newshive.urls import without_password


def files_at(url: str) -> list[File]:
    with needing_cluster_extra("Reading from a URL"):
        import fsspec
    # A query often holds a signature, and would hide the file's ending.
    on_web = url.startswith(("http://", "https://"))
    shown = without_password(url.partition("?")[0] if on_web else url)
    try:
        with as_os_errors():  # fsspec takes a file URL as a path, with its %20 left in.
            store, path = fsspec.url_to_fs(unquote(url) if url.startswith("file://") else url)
    except OSError as error:
        raise InputError(f"{shown} cannot be opened: {error}") from None
    if on_web:  # fsspec would take a page's links for a folder's files.
        return [File(shown, path, None, store=store)]
    try:
        with as_os_errors():
            if store.isfile(path):
                return [File(shown, path, store.size(path), store=store)]
            found = dict(_matching(store, path))
    except OSError as error:
        raise unreadable(shown, error) from None
    if not found:
        raise nothing_in(shown)
    return [File(store.unstrip_protocol(name), name, size, store=store) for name, size in found.items()]


def _matching(store: Any, pattern: str) -> Iterator[tuple[str, int]]:
    """Names and sizes, in the same order as on this machine. What is hidden is passed over, unless named."""
    matches = store.glob(pattern, detail=True) if glob.has_magic(pattern) else {pattern: {}}
    for match, facts in sorted(matches.items()):
        named = facts.get("type") == "file"
        files = {match: facts} if named else store.find(match, detail=True)
        for name in sorted(files, key=lambda name: name.split("/")):
            wanted = is_wanted(PurePosixPath(name).name, any_type=named and not pattern.endswith("*"))
            if wanted and f"/{name}".count("/.") <= f"/{pattern}".count("/."):
                yield name, files[name]["size"]
