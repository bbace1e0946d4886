"""A script that turns the workbook on standard input into JSON. See `workbooks.py`."""

import contextlib
import io
import json
import sys
from datetime import datetime, time
from decimal import Decimal

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

MAX_MEMORY = 2 << 30


def cell_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # Spreadsheets show 15 digits, which hides the noise in 0.1 + 0.2.
        return str(int(value)) if value.is_integer() else f"{Decimal(f'{value:.15g}'):f}"
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value).replace("\r\n", "\n").replace("\0", "")


def filled_rows(sheet: CalamineSheet) -> list[tuple[int, list[str]]]:
    grid = sheet.to_python(skip_empty_area=False)
    # A cell merged downwards, such as a group beside its phrases, belongs to each of its rows.
    with contextlib.suppress(MergedCellsNotSupported):
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
            for row in grid[top + 1 : bottom + 1]:
                if left < len(row) and any(cell != "" for cell in row):
                    row[left] = grid[top][left]
    return [
        (number, [cell_text(cell) for cell in row])
        for number, row in enumerate(grid, 1)
        if any(cell != "" for cell in row)
    ]


def main() -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):  # Not every system has the limit.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = [
        (
            sheet.name,
            sheet.visible == SheetVisibleEnum.Visible,
            filled_rows(workbook.get_sheet_by_name(sheet.name)),
        )
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    ]
    sys.stdout.write(json.dumps(sheets))


if __name__ == "__main__":
    main()
