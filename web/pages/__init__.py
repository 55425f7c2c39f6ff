"""The reading app: pages rendered on the server, one module for each. Importing a module adds its routes."""

import importlib
import mimetypes
import pkgutil

from .base import blueprint

__all__ = ["blueprint"]

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f".{_module.name}", __package__)

# Windows takes these from its registry, where they are often wrong, and browsers then refuse the files.
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}
for _suffix, _type in _TYPES.items():
    mimetypes.add_type(_type, _suffix)
