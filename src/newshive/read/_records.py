"""Articles that arrive as Python objects."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from newshive.dates import find_zone
from newshive.errors import InputError
from newshive.read._columns import check_columns
from newshive.read._convert import to_rows
from newshive.read._table import column_names
from newshive.read._values import Fields, Record
from newshive.rows import Layout, Problem, Row

if TYPE_CHECKING:
    import polars as pl

_PATH = "<records>"


def read_records(
    records: "Fields | Iterable[Fields] | pl.DataFrame | pl.LazyFrame",
    layout: Layout,
    report: Callable[[Problem], None],
) -> Iterator[Row]:
    """Read one mapping, an iterable of them, or a Polars or pandas frame, lazily and in the order given.

    Each row is read by itself, so 03/04/2024 raises InputError unless the layout has `day_first`.
    """
    find_zone(layout.timezone)
    return to_rows(numbered(_mappings(records, layout)), _PATH, layout, report)


def numbered(items: Iterable[object]) -> Iterator[Record]:
    for number, item in enumerate(items, 1):
        if isinstance(item, Mapping):
            yield number, item, None
        else:
            yield number, None, f"expected a mapping of fields, not {type(item).__name__}"


def polars_mappings(frame: "pl.LazyFrame") -> Iterator[Fields]:
    for batch in frame.collect_batches(chunk_size=2048):
        yield from batch.iter_rows(named=True)


def _mappings(records: Any, layout: Layout) -> Iterable[object]:
    if isinstance(records, Mapping):
        if records and all(isinstance(value, list | tuple) for value in records.values()):
            raise InputError("This dict holds columns. Pass a list of dicts, or make a data frame of it.")
        return (records,)
    # Whoever holds a frame has imported its library already.
    polars, pandas = sys.modules.get("polars"), sys.modules.get("pandas")
    items: Iterable[object]
    if polars and isinstance(records, polars.DataFrame):
        names, items = records.columns, records.iter_rows(named=True)
    elif polars and isinstance(records, polars.LazyFrame):
        names, items = records.collect_schema().names(), polars_mappings(records)
    elif pandas and isinstance(records, pandas.DataFrame):
        if all(records.index.names):  # A named index is a column, often the date or the id.
            records = records.reset_index(allow_duplicates=True)
        names = column_names(records.columns)
        items = (dict(zip(names, row, strict=True)) for row in records.itertuples(index=False, name=None))
    elif isinstance(records, Iterable) and not isinstance(records, str | bytes):
        return records
    else:
        raise InputError(
            f"Cannot read articles from a {type(records).__name__}. Pass a dict, dicts or a data frame."
        )
    if names:
        check_columns(names, layout, "The frame")
    return items
