"""Read documents from a file, a zip or a folder. docs/formats.md lists the formats."""

import io
import math
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

from ontologies.errors import FormatError
from ontologies.formats import archives
from ontologies.formats.delimited import MAX_LINES
from ontologies.formats.documents import (
    Document,
    RowDocument,
    Skipped,
    showable,
    skipped,
    storable,
)
from ontologies.formats.files import (
    check_unpacked_size,
    decode,
    plain_name,
    read_bytes,
    unopenable,
)
from ontologies.formats.files import gunzip as gunzip
from ontologies.formats.json_documents import json_documents
from ontologies.formats.markup import html_text, markdown_text
from ontologies.formats.pdf import PdfReader, is_pdf
from ontologies.formats.syntax import Syntax, recognise
from ontologies.formats.table_documents import delimited_documents, is_header, workbook_documents
from ontologies.formats.word import is_word, word_text
from ontologies.formats.workbooks import is_workbook

__all__ = ["Document", "Skipped", "read_corpus", "read_documents"]

TABLE_SUFFIXES = (".csv", ".tsv")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
HTML_SUFFIXES = (".html", ".htm", ".xhtml")
MARKDOWN_SUFFIXES = (".md", ".markdown")
PROSE_SUFFIXES = (".txt", *MARKDOWN_SUFFIXES)  # Markup at the start of these is only text.
MAX_MARKDOWN = 5_000_000  # The parser is slow, so a longer file is read as plain text.
_GZIP = b"\x1f\x8b"
_MAX_DEFLATE_RATIO = 1_032
_REFUSED_GZIP_BYTES = 5_000_000
_OTHER_ARCHIVE = re.compile(rb"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY|.{257}ustar[\0 ]", re.DOTALL)
_FIRST_LINE = re.compile(r"\s*([^\r\n]{0,10000})")
_XHTML = re.compile(r"<html[\s>]", re.IGNORECASE)

Items = Iterator[Document | Skipped]


def read_documents(path: Path, *, name: str = "") -> Items:
    """Yield each document, or the reason why it was left out.

    A problem with the upload as a whole raises FormatError in place of the first item.
    `name` is what messages call the upload, and its suffix helps to tell the format.
    """
    name = showable(name or path.name or path.resolve().name)
    with closing(PdfReader()) as pdfs:
        yield from _Upload(pdfs).read(path, name)


def read_corpus(path: Path) -> list[str]:
    """Return the text of each row or line, or raise FormatError. A folder is read in name order."""
    texts: list[str] = []
    for item in read_documents(path):
        if isinstance(item, Skipped):
            raise FormatError(item.name, item.reason[:1].lower() + item.reason[1:])
        lines = [item.text] if isinstance(item, RowDocument) else item.text.split("\n")
        texts += filter(None, map(str.strip, lines))
    return texts


class _Upload:
    def __init__(self, pdfs: PdfReader) -> None:
        self.pdfs = pdfs
        # A zip's directory does not show how far the gzip and Office files in it unpack.
        self.unpacked = 0

    def read(self, path: Path, name: str) -> Items:
        if path.is_dir():
            yield from self._members(archives.folder_members(path, name), name, "folder")
            return
        try:
            stream = path.open("rb", buffering=0)
        except OSError as error:
            raise unopenable(name, error) from error
        with stream:
            # A zip is read from the disk, as it may be larger than the memory.
            is_zip = stream.seekable() and stream.read(4) in archives.ZIP_OPENINGS
            if is_zip and _suffix(name) != ".docx":
                archive = archives.open_zip(stream, name)
                if not _is_office_file(archive):
                    yield from self._zip(archive, path.stat().st_size, name)
                    return
            yield from self._file(read_bytes(path, name), name, nested=False)

    def _zip(self, archive: zipfile.ZipFile, packed: int, name: str) -> Items:
        limit = archives.unpacking_limit(packed)
        if archives.unpacked_size(archive) > limit:
            raise archives.too_large(name, limit)
        return self._members(archives.zip_members(archive, name), name, "zip", limit)

    def _members(
        self, members: Sequence[archives.Member], name: str, kind: str, limit: float = math.inf
    ) -> Items:
        if not members:
            raise FormatError(name, f"the {kind} holds no files with text.")
        for position, member in enumerate(members):
            if self.unpacked > limit:
                reason = f"The zip unpacks to too much, so its last {len(members) - position:,} "
                yield Skipped(member.name, f"{reason}files, from this one on, are left out.")
                return
            try:
                yield from self._file(self._content(member), member.name, nested=True)
            except FormatError as error:
                yield skipped(error)

    def _content(self, member: archives.Member) -> bytes:
        data = member.read()
        if data.startswith(_GZIP):
            try:
                data = gunzip(data, member.name)
            except FormatError:  # It may have been unpacked a long way before it was refused.
                self.unpacked += min(len(data) * _MAX_DEFLATE_RATIO, _REFUSED_GZIP_BYTES)
                raise
        self.unpacked += len(data)
        return data

    def _file(self, data: bytes, name: str, *, nested: bool) -> Items:
        suffix = _suffix(name)
        if data.startswith(archives.ZIP_OPENINGS):
            items = self._zipped_file(data, name, nested=nested)
            return _or_skipped(items) if suffix == ".docx" else items
        if is_workbook(data):
            return _old_office_file(data, name)
        if is_pdf(data) or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
            return _or_skipped(self.pdfs.read(data, name))
        if _OTHER_ARCHIVE.match(data):
            raise FormatError(name, "this archive is not a zip. Unpack it, and zip its files.")
        if suffix in (".pdf", ".docx"):
            return iter([Skipped(name, f"The file is damaged, or is not really a {suffix} file.")])
        return _text_file(data, name, suffix)

    def _zipped_file(self, data: bytes, name: str, *, nested: bool) -> Items:
        archive = archives.open_zip(io.BytesIO(data), name)
        if not _is_office_file(archive):
            if nested:
                raise FormatError(
                    name, "a zip inside a zip or a folder is not opened. Add it alone."
                )
            yield from self._zip(archive, len(data), name)
            return
        unpacked = archives.unpacked_size(archive)
        check_unpacked_size(name, packed=len(data), unpacked=unpacked)
        self.unpacked += unpacked
        if is_word(archive):
            yield from _single(name, lambda: word_text(archive, name))
        elif _is_spreadsheet(archive, name):
            yield from workbook_documents(data, name)
        else:
            yield Skipped(name, "This kind of document is not read. Save it as Word or PDF.")


def _suffix(name: str) -> str:
    return plain_name(name).suffix.lower()


def _is_office_file(archive: zipfile.ZipFile) -> bool:
    names = set(archive.namelist())
    is_open_document = "mimetype" in names and any(n.startswith("META-INF/") for n in names)
    return is_open_document or "[Content_Types].xml" in names


def _is_spreadsheet(archive: zipfile.ZipFile, name: str) -> bool:
    if "mimetype" in archive.namelist():
        return b"spreadsheet" in archives.read_entry(archive, archive.getinfo("mimetype"), name)
    return any(part.startswith("xl/") for part in archive.namelist())


def _old_office_file(data: bytes, name: str) -> Items:
    if "EncryptedPackage".encode("utf-16-le") in data:
        yield Skipped(name, "The document is locked with a password. Save a copy without one.")
    elif "Workbook".encode("utf-16-le") + b"\0\0" in data and not name.lower().endswith(".doc"):
        yield from workbook_documents(data, name)
    else:
        yield Skipped(name, "This older Office format is not read. Save it as .docx or PDF.")


def _text_file(data: bytes, name: str, suffix: str) -> Items:
    text, encoding = decode(data, name)
    syntax = recognise(text)
    if suffix in HTML_SUFFIXES or _is_web_page(text, syntax, suffix):
        return _single(name, lambda: html_text(storable(text)))
    if suffix in MARKDOWN_SUFFIXES and len(text) <= MAX_MARKDOWN:
        return _single(name, lambda: markdown_text(storable(text)))
    if suffix in JSON_SUFFIXES or (syntax is Syntax.JSON and _opens_with_record(text, suffix)):
        return json_documents(_lines(data, encoding), name)
    if syntax is Syntax.RTF or (syntax and suffix not in PROSE_SUFFIXES):
        raise FormatError(name, f"this is {syntax}, not a document or a table with a text column.")
    if suffix not in TABLE_SUFFIXES and not is_header(_first_line(text)):
        return _plain_text(data, encoding, name)
    return _table(data, encoding, name)


def _plain_text(data: bytes, encoding: str, name: str) -> Items:
    """Tidy the text as UTF-8: with one emoji, each copy of a str takes four bytes a character."""
    tidied = io.BytesIO()
    tidied.writelines(map(str.encode, _lines(data, encoding)))
    trimmed = tidied.getvalue().strip()
    tidied.close()
    yield Document(name, trimmed.decode())


def _table(data: bytes, encoding: str, name: str) -> Items:
    lines = list(islice(_lines(data, encoding), MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise FormatError(name, f"the table has more than {MAX_LINES:,} lines.")
    yield from delimited_documents(lines, name)


def _lines(data: bytes, encoding: str) -> Iterator[str]:
    """Decode again line by line: one emoji makes a whole text take four bytes a character."""
    stream = io.TextIOWrapper(io.BytesIO(data), encoding)
    yield stream.readline().removeprefix("\ufeff")
    yield from stream


def _first_line(text: str) -> str:
    found = _FIRST_LINE.match(text)
    return found[1].rstrip() if found else ""


def _is_web_page(text: str, syntax: Syntax | None, suffix: str) -> bool:
    is_html = syntax is Syntax.HTML or (syntax is Syntax.XML and _XHTML.search(text, 0, 2_000))
    return bool(is_html) and suffix not in (*PROSE_SUFFIXES, *TABLE_SUFFIXES)


def _opens_with_record(text: str, suffix: str) -> bool:
    return suffix not in PROSE_SUFFIXES or _first_line(text).endswith("}")


def _single(name: str, extract: Callable[[], str]) -> Items:
    try:
        text = storable(extract())
    except FormatError as error:
        yield skipped(error)
    else:
        yield Document(name, text) if text else Skipped(name, "The document has no text.")


def _or_skipped(items: Items) -> Items:
    """A document that cannot be read is Skipped, even when it is the whole upload."""
    try:
        yield from items
    except FormatError as error:
        yield skipped(error)
