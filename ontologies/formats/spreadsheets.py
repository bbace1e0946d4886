"""Write a table for people to open in a spreadsheet. No text ever runs as a formula."""

import codecs
import csv
import math
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import IO, Any

from ontologies.errors import InputError
from ontologies.formats.problems import quoted

Cell = str | int | float

# Excel's limits.
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767
_LARGEST_EXACT_NUMBER = 10**15

_FORMULA_STARTS = ("=", "+", "-", "@")
_ROWS_MEASURED = 500
_NARROWEST, _WIDEST = 8, 60


def write_csv(stream: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    stream.write(codecs.BOM_UTF8)  # Without it, Excel assumes the computer's own code page.
    writer = csv.writer(codecs.getwriter("utf-8")(stream))
    writer.writerows([_defuse(cell) for cell in row] for row in chain([header], rows))


def write_xlsx(stream: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Continue on further sheets when one is full. Raise InputError for what cannot fit."""
    import xlsxwriter

    if len(header) > MAX_COLUMNS:
        raise InputError(f"Excel holds at most {MAX_COLUMNS:,} columns. Export CSV instead.")
    rows = iter(rows)
    with xlsxwriter.Workbook(stream, {"constant_memory": True, "use_zip64": True}) as workbook:
        per_sheet = MAX_ROWS - 1
        _write_sheet(workbook, header, islice(rows, per_sheet))
        for first in rows:
            _write_sheet(workbook, header, islice(chain([first], rows), per_sheet))


def _defuse(cell: Cell) -> Cell:
    if isinstance(cell, str) and (
        cell.startswith(("\t", "\r")) or cell.lstrip().startswith(_FORMULA_STARTS)
    ):
        return f"'{cell}"
    return cell


def _write_sheet(workbook: Any, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    sheet = workbook.add_worksheet()
    # As text, `+ve` and `007` stay what they are when someone edits the cell.
    text, bold = workbook.add_format({"num_format": "@"}), workbook.add_format({"bold": True})
    widths = [len(name) + 2 for name in header]  # With room for the filter's button.
    number = 0
    for number, row in enumerate(chain([header], rows)):
        for column, (name, cell) in enumerate(zip(header, row, strict=True)):
            if number <= _ROWS_MEASURED:
                widths[column] = max(widths[column], len(str(cell)))
            if not isinstance(cell, str) and math.fabs(cell) < _LARGEST_EXACT_NUMBER:
                sheet.write_number(number, column, cell)
            elif cell != "":
                _check_length(str(cell), name, number)
                _write_text(sheet, number, column, str(cell), text if number else bold)
    for column, width in enumerate(widths):
        sheet.set_column(column, column, min(max(width + 2, _NARROWEST), _WIDEST))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, number, len(header) - 1)


def _write_text(sheet: Any, row: int, column: int, text: str, style: object) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own markup. In pieces, it is escaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def _check_length(text: str, column: str, row: int) -> None:
    if len(text.encode("utf-16-le")) > 2 * MAX_CELL_LENGTH:
        raise InputError(
            f"Row {row + 1:,} has more than {MAX_CELL_LENGTH:,} characters in {quoted(column)}, "
            "which Excel cannot hold. Export CSV instead."
        )
