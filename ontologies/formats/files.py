"""From a stored file to its bytes, and from bytes to text."""

import gzip
import io
import zlib
from pathlib import Path

from ontologies.errors import FormatError

MAX_BYTES = 1_000_000_000
# Real ontologies pack about 40 to 1. Small files are let off, as a repetitive list packs better.
MAX_PACKING = 200
ALWAYS_UNPACKED = 50_000_000

# One code page for each script: a few accents cannot tell the Latin ones apart.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp932", "gb18030", "cp949"),
)


def read_bytes(path: Path, name: str) -> bytes:
    """Return the file's content, unpacked if it is gzipped."""
    try:
        with path.open("rb") as stream:
            data = _read_up_to(stream, MAX_BYTES)
    except OSError as error:
        raise unopenable(name, error) from error
    if len(data) > MAX_BYTES:
        raise FormatError(name, f"the file is larger than {MAX_BYTES // 10**6:,} MB.")
    if data.startswith(b"\x1f\x8b"):
        data = gunzip(data, name)
    if not data:
        raise FormatError(name, "the file is empty.")
    return data


def unopenable(name: str, error: OSError) -> FormatError:
    return FormatError(name, f"the file cannot be opened ({error.strerror}).")


def check_unpacked_size(name: str, *, packed: int, unpacked: int) -> None:
    limit = _unpacked_limit(packed)
    if unpacked > limit:
        cause = f"it unpacks to more than {limit // 10**6:,} MB, the limit for a file of its size."
        raise FormatError(name, cause)


def decode(data: bytes, name: str, encoding: str = "") -> tuple[str, str]:
    """Return the text, and the encoding that it was read in."""
    import chardet

    if data.startswith(b"%PDF-"):
        raise FormatError(name, "this is a PDF, not a table, a list or an ontology.")
    encoding = (
        encoding
        or chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data))["encoding"]
        or ""
    ).lower()
    binary = FormatError(name, "this is a binary file, not text or a workbook.")
    if not encoding:
        raise binary
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        cause = f"the text is not valid {encoding}. It is cut off, or in another encoding."
        raise FormatError(name, cause, data.count(b"\n", 0, error.start) + 1) from error
    except (LookupError, ValueError) as error:
        raise FormatError(name, f"“{encoding}” is not a known encoding.") from error
    if "\0" in text:
        raise binary
    if not text or text.isspace():
        raise FormatError(name, "the file is empty.")
    return text, encoding


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def plain_name(name: str) -> Path:
    """Return a file's name without `.gz`, so that its suffix tells the format."""
    return Path(name[:-3] if name.lower().endswith(".gz") else name)


def _unpacked_limit(packed: int) -> int:
    return min(MAX_BYTES, max(ALWAYS_UNPACKED, packed * MAX_PACKING))


def _read_up_to(stream: io.BufferedIOBase, limit: int) -> bytes:
    """Stop soon after the limit. One `read(limit)` would reserve all that memory at once."""
    content = io.BytesIO()
    while content.tell() <= limit and (chunk := stream.read(1 << 20)):
        content.write(chunk)
    return content.getvalue()


def gunzip(packed: bytes, name: str) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(packed)) as stream:
            data = _read_up_to(stream, _unpacked_limit(len(packed)))
    except EOFError as error:
        raise FormatError(name, "the gzip file is cut off. Download or copy it again.") from error
    except (OSError, zlib.error) as error:
        raise FormatError(name, "the gzip file is damaged. Download or copy it again.") from error
    check_unpacked_size(name, packed=len(packed), unpacked=len(data))
    return data
