"""Read CSV, TSV, plain lines and workbooks as one kind of table, in which every cell is text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ontologies.errors import FormatError
from ontologies.formats import headers
from ontologies.formats.delimited import PLAIN_LINES, Record, read_records, split_lines
from ontologies.formats.files import unix_newlines
from ontologies.formats.headers import Vocabulary, filled
from ontologies.formats.problems import BadRowError, quoted
from ontologies.formats.separators import guess_separator
from ontologies.formats.workbooks import Sheet, read_sheets

MAX_CELLS = 50_000_000
_SEPARATOR_HINT = re.compile(r'"?sep=([^"\n])"?[,;\t]*$', re.IGNORECASE)
_FENCE = re.compile(r"```\w*\s*$")  # Around a table that was pasted from Markdown.


@dataclass(frozen=True)
class TableOptions:
    """What the user chose. Anything left empty is guessed."""

    sheet: str = ""
    separator: str = ""  # A line break means plain lines, one cell each.
    encoding: str = ""
    header_line: int | None = None  # 0 says that there is no header.


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: tuple[str, ...]  # Trimmed, and as many as the header has names.
    surplus: tuple[str, ...] = ()  # Text beyond the last column: the sign of a stray separator.

    def check_width(self) -> None:
        if self.surplus:
            raise BadRowError(
                f"The row has too many cells: {quoted(self.surplus[0])} is under no column. "
                "Put quotes around text that holds the separator."
            )


@dataclass(frozen=True)
class Table:
    name: str
    header: tuple[str, ...]  # Unique and never empty.
    rows: Sequence[Row]
    header_line: int = 0
    separator: str = ""  # Empty for a workbook, as is the encoding.
    encoding: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()  # The lines that were skipped above the table.
    of_terms: bool = False  # Made from an ontology, with the columns in `source_terms.HEADER`.


def table_from_text(text: str, name: str, options: TableOptions, vocabulary: Vocabulary) -> Table:
    lines = split_lines(unix_newlines(text).removesuffix("\x1a"), name)
    if len(lines) > 2 and _FENCE.match(lines[0]) and _FENCE.match(lines[-1]):
        lines[0] = lines[-1] = "\n"
    separator = options.separator
    if lines and (hint := _SEPARATOR_HINT.match(lines[0])):
        lines[0] = "\n"
        separator = separator or hint[1]
    if len(separator) > 1 or separator in ('"', " ", "\r"):
        raise FormatError(name, f"{separator!r} cannot separate columns.")
    separator = separator or guess_separator(lines, name, vocabulary)
    records = list(read_records(lines, name, separator))
    table = _arrange(records, name, options.header_line, vocabulary)
    if separator != PLAIN_LINES and not lines[-1].endswith("\n"):
        _check_last_row(records[len(table.titles) :], name)
    return replace(table, separator=separator, encoding=options.encoding)


def table_from_workbook(
    data: bytes, name: str, options: TableOptions, vocabulary: Vocabulary
) -> Table:
    sheets = read_sheets(data, name)
    sheet = _choose_sheet(sheets, name, options.sheet, vocabulary)
    table = _arrange(sheet.rows, name, options.header_line, vocabulary)
    return replace(table, sheet=sheet.name, sheets=tuple(sheet.name for sheet in sheets))


def _choose_sheet(sheets: list[Sheet], name: str, chosen: str, vocabulary: Vocabulary) -> Sheet:
    def promise(sheet: Sheet) -> tuple[bool, bool, int]:
        header = headers.find_named_header(sheet.rows, vocabulary)
        names = 0 if header is None else headers.weigh(sheet.rows[header], vocabulary)
        return bool(sheet.rows), sheet.visible, min(names, headers.CERTAIN)

    sheet = max((s for s in sheets if chosen in ("", s.name)), key=promise, default=None)
    if sheet is None:
        raise FormatError(name, f"the workbook has no sheet {quoted(chosen)}.")
    if not sheet.rows:
        raise FormatError(name, f"the sheet {quoted(sheet.name)} is empty.")
    return sheet


def _arrange(
    records: Sequence[Record], name: str, header_line: int | None, vocabulary: Vocabulary
) -> Table:
    records = [record for record in records if "".join(record[1]).strip()]
    if not records:
        raise FormatError(name, "the file is empty.")
    start, has_header = _locate_header(records, name, header_line, vocabulary)
    body = records[start + has_header :]
    names = [" ".join(cell.split()) for cell in records[start][1]] if has_header else []
    width = len(names) or _usual_width(body)
    if width * len(body) > MAX_CELLS:
        raise FormatError(name, f"the table has more than {MAX_CELLS:,} cells.")
    names = names or [""] * width
    padding = [""] * width
    rows = [(line, [*map(str.strip, cells), *padding[len(cells) :]]) for line, cells in body]
    if has_header and width > 1:  # Files that were joined repeat their header.
        rows = [(line, cells) for line, cells in rows if cells != names]
    kept = [i for i in range(width) if names[i] or any(cells[i] for _, cells in rows)] or [0]
    return Table(
        name=name,
        header=_unique_names([names[i] for i in kept]),
        rows=[
            Row(line, tuple([cells[i] for i in kept]), tuple(filter(None, cells[width:])))
            for line, cells in rows
        ],
        header_line=records[start][0] if has_header else 0,
        titles=tuple(" ".join(filled(record)) for record in records[:start]),
    )


def _locate_header(
    records: Sequence[Record], name: str, header_line: int | None, vocabulary: Vocabulary
) -> tuple[int, bool]:
    if header_line is None:
        return headers.find_header(records, vocabulary)
    if header_line == 0:
        return 0, False
    for index, (line, _) in enumerate(records):
        if line == header_line:
            return index, True
    raise FormatError(name, "no row starts on this line, so it cannot be the header.", header_line)


def _usual_width(records: Sequence[Record]) -> int:
    widths = Counter(len(cells) for _, cells in records)
    return max(widths, key=lambda width: (widths[width], width))


def _unique_names(names: Sequence[str]) -> tuple[str, ...]:
    unique: dict[str, None] = {}
    uses: Counter[str] = Counter()
    for position, name in enumerate(names, 1):
        candidate = name = name or f"Column {position}"
        while candidate in unique:
            uses[name] += 1
            candidate = f"{name} ({uses[name] + 1})"
        unique[candidate] = None
    return tuple(unique)


def _check_last_row(records: Sequence[Record], name: str) -> None:
    """A short last row with no line break, in a table that is otherwise even, shows a cut."""
    widths = {len(cells) for _, cells in records[:-1]}
    line, cells = records[-1]
    if len(records) > 3 and len(widths) == 1 and len(cells) < (width := widths.pop()):
        cause = f"the last row has {len(cells)} of {width} cells, so the file looks cut off."
        raise FormatError(name, f"{cause} If it is whole, end it with a line break.", line)
