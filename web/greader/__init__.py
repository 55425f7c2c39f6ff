"""The Google Reader protocol, which most reader apps speak. Importing a module of routes registers them."""

from . import items, login, subscriptions  # noqa: F401
from .base import answer_error, blueprint, without_freshrss_prefix

__all__ = ["answer_error", "blueprint", "without_freshrss_prefix"]
