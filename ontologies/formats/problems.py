"""A bad row in a file that is otherwise readable."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    line: int
    cause: str


class BadRowError(Exception):
    """Raised with the cause while one row is read. The reader lists it as a Problem."""


def quoted(text: str) -> str:
    """Show a value from the file in a message, which must stay short whatever the file holds."""
    text = " ".join(text.split())
    return f"“{text[:60]}…”" if len(text) > 60 else f"“{text}”"
