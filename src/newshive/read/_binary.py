"""Parquet files and Excel workbooks."""

from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from newshive.errors import InputError
from newshive.read._columns import check_columns
from newshive.read._records import numbered, polars_mappings
from newshive.read._table import CONVINCING, HEADER_LINES, column_names, find_header
from newshive.read._values import Record
from newshive.rows import Layout


def read_parquet(file: BinaryIO, path: str, layout: Layout) -> Iterator[Record]:
    import polars as pl

    try:
        frame = pl.scan_parquet(file)
        check_columns(frame.collect_schema().names(), layout, path)
        yield from numbered(polars_mappings(frame))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError, OverflowError) as error:
        raise InputError(f"{path} cannot be read as Parquet ({error}). Export it again.") from None


def read_workbook(file: BinaryIO, path: str, layout: Layout) -> Iterator[Record]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(file)
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        ]
    except CalamineError as error:
        mend = "Save it again as xlsx."
        if path.lower().endswith(".zip"):
            mend = f"To read the files in it, unpack it or give zip://::{path}"
        raise InputError(f"{path} cannot be read as a workbook ({error}). {mend}") from None
    tables = []
    for rows in sheets:
        top = ((line, [*map(str, row)], "") for line, row in enumerate(islice(rows, HEADER_LINES), 1))
        if header := find_header(top, layout):
            tables.append((header, rows))
    # A sheet of notes may have a "Description" too, so a weak header counts only if none is better.
    needed = min(CONVINCING, max((header.fit for header, _ in tables), default=0))
    for header, rows in tables:
        if header.fit >= needed:
            check_columns(header.cells, layout, path)
            names = column_names(header.cells + [""] * (len(rows[0]) - len(header.cells)))
            for line, row in enumerate(rows[header.line :], header.line + 1):
                if fields := {name: cell for name, cell in zip(names, row, strict=True) if str(cell).strip()}:
                    yield line, fields, None
