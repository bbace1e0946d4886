"""Errors whose message is written for the person who caused them."""


class InputError(Exception):
    """Something the user can put right. Pages and commands show the message as it is."""


class FormatError(InputError):
    """A file that cannot be read."""

    def __init__(self, file: str, cause: str, line: int | None = None) -> None:
        super().__init__(f"{file}, line {line}: {cause}" if line else f"{file}: {cause}")
        self.file, self.cause, self.line = file, cause, line
