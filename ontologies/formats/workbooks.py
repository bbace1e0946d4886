"""Read the sheets of an Excel or ODS workbook as text."""

import io
import json
import sys
from dataclasses import dataclass
from pathlib import Path

from ontologies.errors import FormatError
from ontologies.formats.files import check_unpacked_size

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_DAMAGED = "the workbook is cut off or damaged. Save or copy it again."
MAX_SECONDS = 120


@dataclass(frozen=True)
class Sheet:
    name: str
    visible: bool
    rows: list[tuple[int, list[str]]]  # The rows that hold something, with their numbers.


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def read_sheets(data: bytes, name: str) -> list[Sheet]:
    import subprocess

    if data.startswith(_ZIP):
        _check_archive(data, name)
    elif "EncryptedPackage".encode("utf-16-le") in data:
        raise FormatError(name, "the workbook has a password. Save a copy without one.")
    # A stray cell far from the table makes calamine abort its process, so it gets its own.
    command = [sys.executable, "-P", str(Path(__file__).with_name("workbook_process.py"))]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=MAX_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise FormatError(name, f"the workbook takes over {MAX_SECONDS} s to read.") from error
    if b"memory allocation" in done.stderr or b"MemoryError" in done.stderr:
        cause = "the workbook is damaged or too large. Clear stray cells, or save it as CSV."
        raise FormatError(name, cause)
    if done.returncode:
        raise FormatError(name, _DAMAGED)
    return [Sheet(*sheet) for sheet in json.loads(done.stdout)]


def _check_archive(data: bytes, name: str) -> None:
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
                cause = "this is a zip archive or a document, not an Excel or ODS workbook."
                raise FormatError(name, cause)
            unpacked = sum(part.file_size for part in archive.infolist())
            check_unpacked_size(name, packed=len(data), unpacked=unpacked)
            # Checksums expose damage, and parts that are larger than they claim.
            damaged_part = archive.testzip()
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise FormatError(name, _DAMAGED) from error
    if damaged_part is not None:
        raise FormatError(name, _DAMAGED)
