"""Every error that Likelier raises on purpose.

A message is one line that names the cause. What to do about it depends on the interface, which looks its own remedy up
by the error's `code`.
"""


class LikelierError(Exception):
    """The root of Likelier's errors."""

    code = "failed"

    def __init__(self, *arguments: object, code: str | None = None) -> None:
        super().__init__(*arguments)
        self.code = code or self.code

    def with_remedy(self, remedies: dict[str, str]) -> str:
        return f"{self}; {remedies[self.code]}" if self.code in remedies else str(self)


class BadInput(LikelierError):
    """A value, expression or file that cannot be used as given."""

    code = "bad_input"


class TooLarge(BadInput):
    """Input past a stated limit."""

    code = "too_large"


class NotFound(LikelierError):
    """A page, profile, source or account that the library does not hold."""

    code = "not_found"


class Forbidden(LikelierError):
    """Something that this account may not do."""

    code = "forbidden"


class StoreError(LikelierError):
    """The library file cannot be opened, read or written."""

    code = "store_error"
