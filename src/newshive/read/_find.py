"""The files that a path, a folder, a pattern or a URL stands for."""

import glob
import re
from collections.abc import Iterator
from pathlib import Path

from newshive.errors import InputError
from newshive.read._files import File, local
from newshive.read._inputs import is_wanted, nothing_in

_URL = re.compile(r"[a-z][a-z0-9+]+(://|::)")


def find_files(given: str) -> list[File]:
    if _URL.match(given):
        from newshive.read._urls import files_at

        return files_at(given)
    path = Path(given).expanduser() if given.startswith("~/") else Path(given)
    if given and path.exists():
        found = list(_walk(path)) if path.is_dir() else [path]
    elif matches := sorted(glob.glob(str(path), recursive=True) if given else ()):  # noqa: PTH207
        # A pattern that names its own ending, as *.txt does, is taken at its word.
        found = [file for match in matches for file in _walk(Path(match), any_type=not given.endswith("*"))]
    else:
        raise InputError(f"{given!r} matches no file or folder. Check its spelling.")
    if not found:
        raise nothing_in(given)
    return [local(path) for path in found]


def _walk(path: Path, any_type: bool = False) -> Iterator[Path]:
    if path.is_dir():
        for child in sorted(path.iterdir()):
            # A link to a folder can lead in a circle.
            if not child.name.startswith(".") and not (child.is_symlink() and child.is_dir()):
                yield from _walk(child)
    elif is_wanted(path.name, any_type):
        yield path
