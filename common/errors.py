"""Every error that Likelier raises on purpose. Each message is one line that names the cause."""


class LikelierError(Exception):
    """The root of Likelier's errors."""


class BadInput(LikelierError):
    """A value, expression or file that cannot be used as given."""


class TooLarge(BadInput):
    """Input past a stated limit."""


class NotFound(LikelierError):
    """A page, profile, source or account that the library does not hold."""


class Forbidden(LikelierError):
    """Something that this account may not do."""


class StoreError(LikelierError):
    """The library file cannot be opened, read or written."""
