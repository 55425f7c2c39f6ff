"""Stated preferences about pages: wishes, tweaks and mutes."""
