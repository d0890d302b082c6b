"""The header of a table, be it a CSV file or a sheet."""

from collections.abc import Iterable
from typing import NamedTuple

from newshive.read._columns import fit
from newshive.rows import Layout

HEADER_LINES = 30
"""How far down the header may be."""
CONVINCING = 2
"""One usual name may be a title above the table, such as "Headlines". Two make a header."""


class Header(NamedTuple):
    fit: int
    line: int
    cells: list[str]
    separator: str


def find_header(candidates: Iterable[tuple[int, list[str], str]], layout: Layout) -> Header | None:
    """Choose among (line, cells, separator), reading no further than needed. None if all are blank."""
    headers = []
    for line, cells, separator in candidates:
        cells = trimmed([cell.strip() for cell in cells])
        if cells:
            headers.append(Header(fit(cells, layout), line, cells, separator))
            if headers[-1].fit >= CONVINCING:
                break
    # With no usual name in sight, the first wide line is the one to show in the error.
    return max(headers, key=lambda header: (header.fit, min(len(header.cells), 3)), default=None)


def trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def column_names(cells: Iterable[object]) -> list[str]:
    """Name every column, and each differently, so that no cell is lost."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = str(cell) or f"column {number}"
        while name in names:
            name += f" {number}"
        names[name] = None
    return list(names)
