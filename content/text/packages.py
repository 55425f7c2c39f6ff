"""Reaching into installed packages that take a second or more to import."""

from importlib.util import find_spec
from pathlib import Path


def folder_of(package: str) -> Path:
    """Where a package is installed, found without running it."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    return Path(spec.origin).parent
