"""Which articles a listing counts, and which part of it is wanted."""

from dataclasses import dataclass
from typing import TypeVar

from newshive.errors import InputError
from newshive.urls import outlet_named

T = TypeVar("T")


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    since: int | None = None
    until: int | None = None
    story: int | None = None
    topic: int | None = None
    source: str | None = None
    muted: bool = True
    """Whether the articles of muted stories and topics count."""

    @classmethod
    def of(cls, level: str, group: int) -> "Selection":
        """All of a story or topic."""
        return cls(story=group) if level == "story" else cls(topic=group)

    @property
    def parameters(self) -> dict[str, object]:
        # A file may name its outlets in any way, so `source` is also tried as it was given.
        outlet = self.source and outlet_named(self.source)
        # `asdict` would copy each value, which takes longer than a small query.
        return {name: getattr(self, name) for name in self.__dataclass_fields__} | {"outlet": outlet}


@dataclass(frozen=True, slots=True)
class Page:
    limit: int | None = None
    offset: int = 0

    def __post_init__(self) -> None:
        if self.limit is not None and not _is_count(self.limit):
            raise InputError(f"The limit cannot be {self.limit!r}. Give a count, or None for all.")
        if not _is_count(self.offset):
            raise InputError(f"The offset cannot be {self.offset!r}. Give how many to pass over.")

    def of(self, whole: list[T]) -> list[T]:
        return whole[self.offset :][: self.limit]

    @property
    def sql(self) -> str:
        return f"LIMIT {-1 if self.limit is None else self.limit:d} OFFSET {self.offset:d}"


def _is_count(value: int) -> bool:
    return hasattr(value, "__index__") and 0 <= value < 2**63


WHOLE = Page()
