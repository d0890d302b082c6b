"""Which articles a listing counts."""

from dataclasses import asdict, dataclass

_CONDITIONS = {
    "since": "time >= :since",
    "until": "time <= :until",
    "story": "story = :story",
    "topic": "story IN (SELECT story FROM filings WHERE topic = :topic)",
    "source": "placements.source = :source COLLATE NOCASE",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    since: int | None = None
    until: int | None = None
    story: int | None = None
    topic: int | None = None
    source: str | None = None

    @property
    def parameters(self) -> dict[str, object]:
        return asdict(self)

    @property
    def where(self) -> str:
        """A condition on the placements table."""
        return (
            " AND ".join(test for name, test in _CONDITIONS.items() if getattr(self, name) is not None) or "1"
        )
