"""What a rating from a file does to the rating that a page already has."""

from typing import Literal

from .formats.records import Vote

Verdict = Literal["stands", "known", "conflict"]


def weigh(new: Vote, old: Vote | None) -> Verdict:
    """A rating by hand is never replaced. It beats an imported one, and among those a star beats a mere saving."""
    if old is None:
        return "stands"
    if old.imported:
        return "stands" if not new.imported or new.stars > old.stars else "known"
    return "known" if new.imported or new.stars == old.stars else "conflict"
