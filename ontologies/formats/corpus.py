"""Read running text: a plain file, a table with a `text` column, or a folder of those."""

import re
from pathlib import Path

from ontologies.errors import FormatError
from ontologies.formats.delimited import split_lines
from ontologies.formats.files import decode, plain_name, read_bytes, unopenable
from ontologies.formats.headers import CERTAIN, name_words
from ontologies.formats.problems import BadRowError, quoted
from ontologies.formats.separators import SEPARATORS
from ontologies.formats.syntax import recognise
from ontologies.formats.tables import Table, TableOptions, table_from_text, table_from_workbook
from ontologies.formats.workbooks import is_workbook

TABLE_SUFFIXES = (".csv", ".tsv")


def read_corpus(path: Path) -> list[str]:
    """Return the text of each row or line, or raise FormatError. A folder is read in name order."""
    if not path.is_dir():
        return _read_file(path, path.name)
    texts = [text for file, name in _files_in(path, path.name) for text in _read_file(file, name)]
    if not texts:
        raise FormatError(path.name, "the folder holds no files with text.")
    return texts


def _files_in(folder: Path, name: str) -> list[tuple[Path, str]]:
    """Leave out hidden and empty files, and links to folders, which could lead in a circle."""
    files = []
    try:
        for entry in sorted(folder.iterdir()):
            if entry.name.startswith("."):
                continue
            if entry.is_dir() and not entry.is_symlink():
                files += _files_in(entry, f"{name}/{entry.name}")
            elif entry.is_file() and entry.stat().st_size:
                files.append((entry, f"{name}/{entry.name}"))
    except OSError as error:
        raise unopenable(name, error) from error
    return files


def _read_file(path: Path, name: str) -> list[str]:
    data = read_bytes(path, name)
    if is_workbook(data):
        return _text_column(table_from_workbook(data, name, TableOptions(), _weigh_column_name))
    text, _ = decode(data, name)
    if syntax := recognise(text):
        raise FormatError(name, f"this is {syntax}, not plain text or a table with a text column.")
    lines = [line.strip() for line in split_lines(text, name) if line.strip()]
    if plain_name(name).suffix.lower() in TABLE_SUFFIXES or _is_header(lines[0]):
        return _text_column(table_from_text(text, name, TableOptions(), _weigh_column_name))
    return lines


def _weigh_column_name(cell: str) -> int:
    return CERTAIN if name_words(cell) in (("text",), ("texts",)) else 0


def _is_header(line: str) -> bool:
    """Prose has commas and the word "text" too, but it has a space after the comma."""
    cells = re.split(f"[{SEPARATORS}]", line)
    return any(map(_weigh_column_name, cells)) and not any(cell.startswith(" ") for cell in cells)


def _text_column(table: Table) -> list[str]:
    named = [i for i, name in enumerate(table.header) if _weigh_column_name(name)]
    if not named and len(table.header) > 1:
        cause = "no column is named “text”. Give that name to the column to read."
        raise FormatError(table.name, cause, table.header_line or None)
    column = named[0] if named else 0
    for row in table.rows:
        try:
            row.check_width()
        except BadRowError as error:
            raise FormatError(table.name, str(error), row.line) from error
    texts = [row.cells[column] for row in table.rows if row.cells[column]]
    if not texts:
        raise FormatError(table.name, f"there is nothing under {quoted(table.header[column])}.")
    return texts
