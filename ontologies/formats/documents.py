"""What the readers of a corpus yield."""

import re
from typing import NamedTuple

from ontologies.errors import FormatError
from ontologies.formats.files import unix_newlines

MAX_NAME = 250
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_UNSHOWABLE = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


class Document(NamedTuple):
    name: str
    text: str  # Plain and never blank, with "\n" line ends.


class RowDocument(Document):
    """A document that is one row of a table, or one record of a JSON file."""

    __slots__ = ()


class Skipped(NamedTuple):
    name: str
    reason: str  # One sentence for a curator.


def storable(text: str) -> str:
    """Trim the text, and blank the characters that a database or UTF-8 cannot hold."""
    return unix_newlines(_UNSTORABLE.sub(" ", text)).strip()


def showable(name: str, limit: int = MAX_NAME) -> str:
    """Make a name that came from a file fit on one line. A long one loses its middle."""
    name = _UNSHOWABLE.sub(" ", name).strip()
    half = (limit - 1) // 2
    return name if len(name) <= limit else f"{name[:half]}…{name[-half:]}"


def skipped(error: FormatError) -> Skipped:
    name = f"{error.file}, line {error.line}" if error.line else error.file
    return Skipped(showable(name), storable(error.cause[:1].upper() + error.cause[1:]))
