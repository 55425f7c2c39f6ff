"""What importing and undoing return."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from ...common.shapes import Json, Shaped
from ...profile.formats.records import Skip


@dataclass(frozen=True, slots=True)
class Report(Shaped):
    """What became of each row. `id` is None when nothing was added, as there is then nothing to undo."""

    id: int | None
    format: str
    added: int
    known: int
    skipped: list[Skip]

    @property
    def read(self) -> Annotated[int, Json()]:
        return self.added + self.known + len(self.skipped)


@dataclass(frozen=True, slots=True)
class PastImport(Shaped):
    id: int
    name: str
    format: str
    imported_at: datetime
    added: int
    known: int
    skipped: int


@dataclass(frozen=True, slots=True)
class Undone(Shaped):
    """How many of each were taken back."""

    pages: int
    ratings: int
    sources: int


@dataclass(frozen=True, slots=True)
class KeptReport:
    """A report as it is shown again later. `skipped` counts all of the skipped rows, and `skips` has the first."""

    name: str
    format: str
    import_id: int | None
    added: int
    known: int
    skipped: int
    skips: list[Skip]
    is_undone: bool
