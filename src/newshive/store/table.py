"""Keeps dataclasses in tables whose columns have their fields' names."""

import json
from collections.abc import Callable
from dataclasses import fields
from typing import Any, Generic, TypeVar

from newshive.store.database import Database

R = TypeVar("R")


class Table(Generic[R]):
    def __init__(self, name: str, kind: Callable[..., R], as_json: tuple[str, ...]) -> None:
        self._name, self._kind, self._as_json = name, kind, as_json
        self._columns = [field.name for field in fields(kind)]  # type: ignore[arg-type]

    def where(self, db: Database, condition: str, *parameters: object) -> list[R]:
        query = f"SELECT {', '.join(self._columns)} FROM {self._name} WHERE {condition}"
        return [
            self._kind(**self._converted(dict(zip(self._columns, row, strict=True)), json.loads))
            for row in db.sql.execute(query, parameters)
        ]

    def one(self, db: Database, condition: str, *parameters: object) -> R | None:
        return next(iter(self.where(db, condition, *parameters)), None)

    def save(self, db: Database, record: R) -> None:
        """Insert it, or replace the row that has its key."""
        values = self._converted({name: getattr(record, name) for name in self._columns}, json.dumps)
        query = f"REPLACE INTO {self._name} ({', '.join(values)}) VALUES (:{', :'.join(values)})"
        db.sql.execute(query, values)

    def _converted(self, values: dict[str, Any], convert: Callable[[Any], Any]) -> dict[str, Any]:
        return values | {name: convert(values[name]) for name in self._as_json if values[name] is not None}
