"""A list of records that can also be had as a data frame."""

import json
from collections.abc import Iterable
from dataclasses import fields
from datetime import datetime
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

if TYPE_CHECKING:
    import pandas
    import polars

R = TypeVar("R")


class Listing(list[R]):
    """`since` and `until` give the period that the records' `activity` spans, where they have one."""

    def __init__(
        self,
        kind: type[R],
        records: Iterable[R],
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> None:
        super().__init__(records)
        self.kind, self.since, self.until = kind, since, until

    def to_polars(self) -> "polars.DataFrame":
        """The columns and their types are the same for any rows, and for none. `extra` becomes JSON text."""
        import polars

        hints = get_type_hints(self.kind)
        columns = self._columns()
        if "extra" in columns:
            columns["extra"] = [
                json.dumps(extra, ensure_ascii=False) if extra else None for extra in columns["extra"]
            ]
        return polars.DataFrame(columns, {name: _polars_type(hints[name]) for name in columns})

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(self._columns())

    def _columns(self) -> dict[str, list[Any]]:
        return {name: [getattr(record, name) for record in self] for name in field_names(self.kind)}


def field_names(kind: Any) -> list[str]:
    return [field.name for field in fields(kind)]


def _polars_type(hint: Any) -> Any:
    import polars

    origin = get_origin(hint)
    if origin in (UnionType, Union):
        return _polars_type(next(choice for choice in get_args(hint) if choice is not NoneType))
    if origin is tuple:
        return polars.List(_polars_type(get_args(hint)[0]))
    if origin in (Literal, dict):
        return polars.String
    return polars.Datetime("us", "UTC") if hint is datetime else hint
