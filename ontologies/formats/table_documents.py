"""Read a table's text column, one document a row."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import median_high
from typing import Any

from ontologies.errors import FormatError
from ontologies.formats.delimited import Record, read_records
from ontologies.formats.documents import Document, Skipped, showable, skipped
from ontologies.formats.files import plain_name
from ontologies.formats.headers import filled, find_header, is_code, name_words
from ontologies.formats.problems import BadRowError, quoted
from ontologies.formats.separators import SEPARATORS, guess_separator
from ontologies.formats.tables import Row, TableOptions, table_from_workbook
from ontologies.formats.text_columns import (
    SAMPLE_ROWS,
    choose_label,
    choose_text,
    is_called_text,
    is_usual_name,
    row_document,
    weigh_name,
)

MAX_CELL = 10_000_000
MAX_COLUMNS = 20_000
_MAX_HEADING = 40
_MAX_PASSES = 20


def is_header(line: str) -> bool:
    """Prose has commas and the word "text" too, but it has a space after the comma."""
    cells = re.split(f"[{SEPARATORS}]", line)
    if len(cells) == 1:
        return is_called_text(line) and not line.endswith(":")
    is_tight = not any(cell.startswith(" ") or len(name_words(cell)) > 6 for cell in cells)
    return is_tight and any(map(is_usual_name, cells))


def workbook_documents(data: bytes, name: str) -> Iterator[Document | Skipped]:
    table = table_from_workbook(data, name, TableOptions(header_line=0), weigh_name)
    return _documents(((row.line, list(row.cells)) for row in table.rows), name)


def delimited_documents(lines: Sequence[str], name: str) -> Iterator[Document | Skipped]:
    """Go row by row. A whole Table takes many times the file's size, and fails on one bad row."""
    # The limit belongs to the process, and its usual 131,072 is less than a long report.
    csv.field_size_limit(max(MAX_CELL, csv.field_size_limit()))
    try:
        separator = guess_separator(lines, name, weigh_name)
    except FormatError:  # One column, with an open quote somewhere. That row is reported below.
        separator = "\t" if plain_name(name).suffix.lower() == ".tsv" else ","
    return _documents(_records(_WatchedLines(lines, name), name, separator), name)


class _WatchedLines(list[str]):
    """An open quote sends the reader ahead and back. One on every line would take hours."""

    def __init__(self, lines: Sequence[str], name: str) -> None:
        super().__init__(lines)
        self.name = name
        self.visits_left = _MAX_PASSES * max(len(lines), SAMPLE_ROWS)

    def __getitem__(self, index: Any) -> Any:
        self.visits_left -= 1
        if self.visits_left < 0:
            raise FormatError(self.name, "too many quotes are never closed to read any further.")
        return super().__getitem__(index)


def _records(lines: _WatchedLines, name: str, separator: str) -> Iterator[Record | Skipped]:
    done = 0
    while True:
        try:
            yield from read_records(lines, name, separator, skip=done)
            return
        except FormatError as error:
            if not error.line:
                yield skipped(error)
                return
            done = error.line
        # Many programs write tab-separated text with no quoting at all.
        if separator == "\t" and (line := list.__getitem__(lines, done - 1)).endswith("\n"):
            yield done, line[:-1].split(separator)
        else:
            reason = "A quote opens here and is never closed, or the file is cut off."
            yield Skipped(showable(f"{name}, row {done}"), reason)


def _documents(rows: Iterator[Record | Skipped], name: str) -> Iterator[Document | Skipped]:
    head = list(islice(rows, SAMPLE_ROWS))
    records = [row for row in head if not isinstance(row, Skipped)]
    if not records:
        raise FormatError(name, "the table has no row that can be read. Check its quotes.")
    header, start = _header(records)
    names = dict(enumerate(header))
    sample = [cells for _, cells in records[start:]]
    if len(header) > MAX_COLUMNS:
        raise FormatError(name, f"the table has more than {MAX_COLUMNS:,} columns.")
    columns = {i: [cells[i].strip() for cells in sample if i < len(cells)] for i in names}
    text = choose_text(names, columns, name, "column")
    label = choose_label(names, text)
    last_skipped = records[start - 1][0] if start else 0
    found = False
    for row in chain(head, rows):
        if isinstance(row, Skipped):
            found = True
            yield row
        elif row[0] > last_skipped and (item := _document(row, header, text, label, name)):
            found = True
            yield item
    if not found:
        raise FormatError(name, f"there is nothing under {quoted(header[text])}.")


def _header(records: Sequence[Record]) -> tuple[list[str], int]:
    """Return the names of the columns, and the index of the first record under them."""
    rows = {tuple(cells) for _, cells in records}  # Files that were joined repeat their header.
    uses = Counter(cell.strip() for cells in rows for cell in set(cells))
    # A word that recurs, such as "comment" in a column of types, is a value and not a name.
    start, has_header = find_header(
        records, lambda cell: weigh_name(cell) if uses[cell] == 1 or is_called_text(cell) else 0
    )
    cells = filled(records[start])
    is_short = all(len(cell) <= _MAX_HEADING and not is_code(cell) for cell in cells)
    if has_header or (is_short and len(cells) > 1):
        return [cell.strip() for cell in records[start][1]], start + 1
    width = median_high(len(cells) for _, cells in records[start:])
    return [f"Column {number + 1}" for number in range(width)], start


def _document(
    record: Record, header: list[str], text: int, label: int | None, name: str
) -> Document | Skipped | None:
    line, cells = record[0], [cell.strip() for cell in record[1]]
    place = f"{name}, row {line}"
    if len(header) > 1 and cells == header:
        return None
    if surplus := tuple(filter(None, cells[len(header) :])):
        try:
            Row(line, (), surplus).check_width()
        except BadRowError as error:
            return Skipped(showable(place), str(error))
    if text >= len(cells):
        # An id alone is a row with no text. Words are the rest of a text that lacks its quotes.
        is_stray = any(" " in cell for cell in cells)
        reason = f"The row ends before the column {quoted(header[text])}."
        return Skipped(showable(place), reason) if is_stray else None
    title = cells[label] if label is not None and label < len(cells) else ""
    return row_document(place, title, cells[text])
