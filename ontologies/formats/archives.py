"""List the files of a zip or a folder, within limits. Nothing is unpacked to disk."""

import io
import lzma
import os
import re
import stat
import struct
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ontologies.errors import FormatError
from ontologies.formats.documents import showable
from ontologies.formats.files import (
    ALWAYS_UNPACKED,
    MAX_BYTES,
    MAX_PACKING,
    read_bytes,
    unopenable,
)

MAX_FILES = 250_000
MAX_TOTAL_BYTES = 10_000_000_000
ZIP_OPENINGS = (b"PK\x03\x04", b"PK\x05\x06")
ZIP_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error),
    *(EOFError, OSError, RuntimeError, ValueError, OverflowError),
)
_DIRECTORY_ENTRY = b"PK\x01\x02"
_MAX_DIRECTORY_BYTES = 200_000_000
_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini")
_HAS_PASSWORD = 1


class Member(NamedTuple):
    name: str
    read: Callable[[], bytes]  # Returns the content, or raises FormatError.


class _CountingReader(io.BufferedReader):
    """`zipfile` fetches its directory in one read, then takes minutes over millions of entries."""

    listing = ""  # The archive's name, while its directory is being read.

    def read(self, size: int | None = -1, /) -> bytes:
        if self.listing and (size or 0) > _MAX_DIRECTORY_BYTES:
            raise _too_many(self.listing)
        data = super().read(size)
        if self.listing and data.count(_DIRECTORY_ENTRY) > MAX_FILES:
            raise _too_many(self.listing)
        return data


def open_zip(stream: io.RawIOBase | io.BytesIO, name: str) -> zipfile.ZipFile:
    reader = _CountingReader(stream)
    reader.listing = name
    try:
        archive = zipfile.ZipFile(reader)
    except ZIP_ERRORS as error:
        raise FormatError(name, "the file is cut off or damaged. Save or copy it again.") from error
    reader.listing = ""
    return archive


def unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(entry.file_size for entry in archive.infolist())


def unpacking_limit(packed: int) -> int:
    return min(MAX_TOTAL_BYTES, max(ALWAYS_UNPACKED, packed * MAX_PACKING))


def too_large(name: str, limit: int) -> FormatError:
    cause = f"it unpacks to more than {limit // 10**6:,} MB, the limit for an archive of its size."
    return FormatError(name, cause)


def zip_members(archive: zipfile.ZipFile, name: str) -> list[Member]:
    """Return the files in name order, without the hidden and the empty ones."""
    members = []
    for entry in archive.infolist():
        parts = [part for part in re.split(r"[/\\]", entry.filename) if part.strip(".")]
        is_link = stat.S_ISLNK(entry.external_attr >> 16)
        if entry.file_size and not is_link and not any(map(_is_hidden, parts)):
            shown = showable("/".join([name, *parts]))
            members.append(Member(shown, partial(read_entry, archive, entry, shown)))
    return sorted(members, key=lambda member: member.name.split("/"))


def folder_members(folder: Path, name: str) -> list[Member]:
    """Leave out hidden and empty files, and links to folders, which could lead in a circle."""
    members, total = [], 0
    waiting = [(folder, name)]
    while waiting:
        inner, inner_name = waiting.pop()
        try:
            with os.scandir(inner) as entries:
                for entry in (entry for entry in entries if not _is_hidden(entry.name)):
                    path, shown = Path(entry), showable(f"{inner_name}/{entry.name}")
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append((path, shown))
                    elif entry.is_file() and (size := entry.stat().st_size):
                        members.append(Member(shown, partial(read_bytes, path, shown)))
                        total += size
                    if len(members) > MAX_FILES:
                        raise _too_many(name)
        except OSError as error:
            raise unopenable(inner_name, error) from error
    if total > MAX_TOTAL_BYTES:
        raise FormatError(name, f"the folder holds more than {MAX_TOTAL_BYTES // 10**6:,} MB.")
    return sorted(members, key=lambda member: member.name.split("/"))


def read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> bytes:
    if entry.flag_bits & _HAS_PASSWORD:
        raise FormatError(name, "the zip locks this file with a password. Zip it without one.")
    # Only these two methods stop at the size that the entry declares.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FormatError(name, "the file is packed in an unusual way. Zip it with Deflate.")
    if entry.file_size > MAX_BYTES:
        raise FormatError(name, f"the file is larger than {MAX_BYTES // 10**6:,} MB.")
    try:
        with archive.open(entry) as stream:
            return stream.read(entry.file_size)
    except ZIP_ERRORS as error:
        raise FormatError(name, "the file is damaged. Save or copy it again.") from error


def _is_hidden(part: str) -> bool:
    return part.startswith((".", "~$")) or part in _CLUTTER


def _too_many(name: str) -> FormatError:
    return FormatError(name, f"it holds more than {MAX_FILES:,} files. Add them in parts.")
