"""Read a table whose columns have fixed roles, and list the rows that cannot be used."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

from ontologies.errors import FormatError
from ontologies.formats.headers import CERTAIN, column_key
from ontologies.formats.problems import BadRowError, Problem, quoted
from ontologies.formats.separators import SEPARATORS
from ontologies.formats.syntax import recognise
from ontologies.formats.tables import Row, Table, TableOptions, table_from_text, table_from_workbook

Value = TypeVar("Value")
Cells = Mapping[str, str]  # By role. An absent column has empty cells.


class Column(NamedTuple):
    role: str
    other_names: str = ""  # Without spaces or plurals, the most telling first.
    is_required: bool = False
    longest: int = 1_000


class Rows(NamedTuple, Generic[Value]):
    values: list[Value]
    problems: list[Problem]
    assumption: str = ""  # How a table without a header was read, as a sentence.


@dataclass(frozen=True)
class Layout:
    subject: str  # What the rows are, in the plural.
    columns: tuple[Column, ...]
    max_rows: int
    unheaded: tuple[tuple[str, ...], ...] = ()  # The roles of a table without a header, by width.

    def weigh(self, cell: str) -> int:
        key = column_key(cell)
        if any(key == column_key(column.role) for column in self.columns):
            return CERTAIN
        return int(any(key in column.other_names.split() for column in self.columns))

    def locate(self, header: tuple[str, ...]) -> dict[str, int]:
        keys = [column_key(cell) for cell in header]
        return {
            role: keys.index(found[0])
            for role, others, _, _ in self.columns
            if (found := [key for key in (column_key(role), *others.split()) if key in keys])
        }


def read_rows(
    content: str | bytes,
    name: str,
    layout: Layout,
    read: Callable[[int, Cells], Value],
    salvage: Callable[[int, Cells], Value] | None = None,
) -> Rows[Value]:
    """Read text, or a workbook's bytes. `salvage` gives a value even for a row that is listed."""
    table, positions = _open(content, name, layout)
    if not table.rows:
        cause = f"there is a header but no {layout.subject} under it."
        raise FormatError(name, cause, table.header_line)
    if len(table.rows) > layout.max_rows:
        cause = f"the table has more than {layout.max_rows:,} {layout.subject}."
        raise FormatError(name, cause, table.rows[layout.max_rows].line)
    values, problems = [], []
    absent = dict.fromkeys((column.role for column in layout.columns), "")
    for row in table.rows:
        cells = absent | {role: row.cells[position] for role, position in positions.items()}
        try:
            row.check_width()
            _check_cells(cells, layout)
            values.append(read(row.line, cells))
        except BadRowError as error:
            problems.append(Problem(row.line, str(error)))
            values += [salvage(row.line, cells)] if salvage else []
    assumption = f"There is no header, so each row is read as {', '.join(positions)}."
    return Rows(values, problems, "" if table.header_line else assumption)


def _open(content: str | bytes, name: str, layout: Layout) -> tuple[Table, dict[str, int]]:
    if isinstance(content, str) and (syntax := recognise(content)):
        raise FormatError(name, f"this is {syntax}, not a table of {layout.subject}.")
    table = _table(content, name, layout, TableOptions())
    positions = layout.locate(table.header)
    missing = [c.role for c in layout.columns if c.is_required and c.role not in positions]
    if not missing:
        return table, positions
    # One known name may be a concept, such as "head". Two make a header.
    if len(positions) < 2 and (unheaded := _unheaded(content, name, layout, table)):
        return unheaded
    first = ", ".join(table.header if table.header_line else table.rows[0].cells)
    cause = f"a table of {layout.subject} needs a column named {' and one named '.join(missing)}"
    raise FormatError(name, f"{cause}. This one starts {quoted(first)}.", table.header_line or None)


def _unheaded(
    content: str | bytes, name: str, layout: Layout, guessed: Table
) -> tuple[Table, dict[str, int]] | None:
    """A typed list has a space after each comma, so only its width tells it from prose."""
    is_list = isinstance(content, str) and len(guessed.header) == 1
    by_width = {len(roles): roles for roles in layout.unheaded}
    for separator in (guessed.separator, *SEPARATORS * is_list):
        options = TableOptions(sheet=guessed.sheet, separator=separator, header_line=0)
        table = _table(content, name, layout, options)
        if len(table.header) not in by_width:
            continue
        # Some rows may fill a last, optional column. After a comma, it is more likely a slip.
        is_ragged = table.separator != "," and any(row.surplus for row in table.rows)
        if is_ragged and len(table.header) + 1 in by_width:
            rows = [
                Row(r.line, r.cells + (r.surplus or ("",))[:1], r.surplus[1:]) for r in table.rows
            ]
            table = replace(table, header=(*table.header, ""), rows=rows)
        return table, {role: place for place, role in enumerate(by_width[len(table.header)])}
    return None


def _table(content: str | bytes, name: str, layout: Layout, options: TableOptions) -> Table:
    if isinstance(content, str):
        return table_from_text(content, name, options, layout.weigh)
    return table_from_workbook(content, name, options, layout.weigh)


def _check_cells(cells: Cells, layout: Layout) -> None:
    for role, _, is_required, longest in layout.columns:
        if is_required and not cells[role]:
            raise BadRowError(f"There is no {role}.")
        if len(cells[role]) > longest:
            raise BadRowError(f"The text in “{role}” is over {longest:,} characters long.")
