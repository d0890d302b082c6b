"""The files that a path, a folder or a pattern stands for."""

import glob
from collections.abc import Iterator
from pathlib import Path

from newshive.errors import InputError
from newshive.read._formats import bare_name
from newshive.read._inputs import SUFFIXES


def find_files(given: str) -> list[Path]:
    path = Path(given).expanduser() if given.startswith("~/") else Path(given)
    if given and path.exists():
        found = list(_walk(path)) if path.is_dir() else [path]
    elif matches := sorted(glob.glob(str(path), recursive=True) if given else ()):  # noqa: PTH207
        # A pattern that names its own ending, as *.txt does, is taken at its word.
        found = [file for match in matches for file in _walk(Path(match), any_type=not given.endswith("*"))]
    else:
        raise InputError(f"{given!r} matches no file or folder. Check its spelling.")
    if not found:
        raise InputError(f"{given} holds no file to read. Looked for {', '.join(SUFFIXES)}, gzipped or not.")
    return found


def _walk(path: Path, any_type: bool = False) -> Iterator[Path]:
    if path.is_dir():
        for child in sorted(path.iterdir()):
            # A link to a folder can lead in a circle.
            if not child.name.startswith(".") and not (child.is_symlink() and child.is_dir()):
                yield from _walk(child)
    # Excel keeps a "~$" file beside each workbook that is open.
    elif not path.name.startswith("~$") and (any_type or bare_name(path.name).endswith(SUFFIXES)):
        yield path
