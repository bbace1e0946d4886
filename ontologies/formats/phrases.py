"""Read a curator's phrases from a table, a plain list or an ontology of their own."""

import re
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from ontologies.errors import FormatError, InputError
from ontologies.formats.files import decode, read_bytes
from ontologies.formats.phrase_columns import Columns, guess_columns, weigh_column_name
from ontologies.formats.problems import BadRowError, Problem, quoted
from ontologies.formats.source_terms import table_from_ontology
from ontologies.formats.syntax import recognise
from ontologies.formats.tables import Row, Table, TableOptions, table_from_text, table_from_workbook
from ontologies.formats.workbooks import is_workbook

__all__ = ["Columns", "PhraseRow", "guess_columns", "read_phrase_table", "read_phrases"]

MAX_ROWS = 500_000
MAX_LENGTH = 1_000
MAX_COUNT = 2_000_000_000  # Fits the integer column of every database.

_COUNT = re.compile(
    r"\+?(?:(?P<plain>\d{1,20})(?:[.,]0{1,2}|[.,]0{4,})?"
    r"|(?P<grouped>[1-9]\d{0,2}(?P<mark>[,.'’\s])(?:\d{2,3}(?P=mark)){0,5}\d{3})(?:[.,]0{1,2})?)"
)
_AMBIGUOUS_COUNT = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_EXPONENT = re.compile(r"\d(?:\.\d{1,15})?[eE]\+?\d{1,2}")
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum:?", re.IGNORECASE)
_GUESS = TableOptions()


@dataclass(frozen=True, slots=True)
class PhraseRow:
    line: int
    text: str
    group: str = ""
    code: str = ""
    count: int = 1
    cells: tuple[str, ...] = ()  # The whole source row.

    @property
    def group_key(self) -> str:
        return self.group or self.code or self.text


def read_phrase_table(path: Path, *, name: str = "", options: TableOptions = _GUESS) -> Table:
    """Read the file, or raise FormatError. Messages call the file `name`."""
    name = name or path.name
    data = read_bytes(path, name)
    if is_workbook(data):
        table = table_from_workbook(data, name, options, weigh_column_name)
    else:
        text, encoding = decode(data, name, options.encoding)
        if syntax := recognise(text):
            table = table_from_ontology(path, name, syntax)
        else:
            options = replace(options, encoding=encoding)
            table = table_from_text(text, name, options, weigh_column_name)
    if not table.rows:
        raise FormatError(name, "there is a header but no phrases under it.", table.header_line)
    if len(table.rows) > MAX_ROWS:
        cause = f"the table has more than {MAX_ROWS:,} rows. Split it into several files."
        raise FormatError(name, cause, table.rows[MAX_ROWS].line)
    return table


def read_phrases(table: Table, columns: Columns) -> tuple[list[PhraseRow], list[Problem]]:
    """Return the good rows, and why each of the others cannot be imported."""
    for position in astuple(columns):
        if position is not None and not 0 <= position < len(table.header):
            raise InputError(f"{table.name} has no column {position + 1}.")
    phrases: list[PhraseRow] = []
    problems: list[Problem] = []
    for row in table.rows:
        try:
            phrase = _read_row(row, table, columns)
            if row is table.rows[-1] and len(table.header) > 1 and _is_total(phrase, phrases):
                raise BadRowError("This row is the table's total, not a phrase.")
            phrases.append(phrase)
        except BadRowError as error:
            problems.append(Problem(row.line, str(error)))
    return phrases, problems


def _read_row(row: Row, table: Table, columns: Columns) -> PhraseRow:
    def cell(position: int | None) -> str:
        if position is None:
            return ""
        if len(row.cells[position]) > MAX_LENGTH:
            column = quoted(table.header[position])
            raise BadRowError(f"The text in {column} is over {MAX_LENGTH:,} characters long.")
        return row.cells[position]

    row.check_width()
    text = cell(columns.phrase)
    if not text.strip("\u200b\u200c\u200d\u2060\ufeff"):
        raise BadRowError(f"There is no phrase in {quoted(table.header[columns.phrase])}.")
    count = 1
    if columns.count is not None and (written := cell(columns.count)):
        count = _read_count(written, table.header[columns.count])
    return PhraseRow(row.line, text, cell(columns.group), cell(columns.code), count, row.cells)


def _read_count(written: str, column: str) -> int:
    def refusal(fault: str) -> BadRowError:
        return BadRowError(f"The count {quoted(written)} in {quoted(column)} {fault}.")

    if _AMBIGUOUS_COUNT.fullmatch(written):
        raise refusal("may be thousands or a fraction. Write it without the point")
    if found := _COUNT.fullmatch(written):
        count = int(found["plain"] or found["grouped"].replace(found["mark"], ""))
    elif _EXPONENT.fullmatch(written) and float(written).is_integer():
        count = int(float(written))
    else:
        raise refusal("is not a whole number of 0 or more")
    if count > MAX_COUNT:
        raise refusal(f"is over {MAX_COUNT:,}")
    return count


def _is_total(last: PhraseRow, above: list[PhraseRow]) -> bool:
    return (
        bool(_TOTAL.fullmatch(last.text))
        and len(above) > 1
        and last.count == sum(phrase.count for phrase in above)
    )
