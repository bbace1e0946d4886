"""Write and read mapping sets as SSSOM/TSV."""

import csv
import io
import re
import textwrap
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import yaml

from ontologies.errors import FormatError
from ontologies.formats.files import decode, read_bytes, unix_newlines
from ontologies.formats.headers import CERTAIN, Vocabulary, name_words
from ontologies.formats.prefixes import Shortener
from ontologies.formats.problems import BadRowError, Problem, quoted
from ontologies.formats.sssom_rows import COLUMNS, read_date, read_row, write_row
from ontologies.formats.syntax import recognise
from ontologies.formats.tables import Table, TableOptions, table_from_text, table_from_workbook
from ontologies.formats.workbooks import is_workbook
from ontologies.mappings import MappingSet

_ALWAYS_WRITTEN = {"subject_label", "object_label", "mapping_justification"}
_REQUIRED = ("subject_id", "predicate_id", "object_id")
# What the metadata may say once for every row.
_SHARED = ("mapping_date", "object_source", "object_source_version", "subject_type")
_HEADER = re.compile(r'^(?!"?#).*?([\t,;|])[" ]*(?:predicate|object)[_ ]id\b', re.I | re.M)


def write_sssom(mappings: MappingSet) -> bytes:
    shortener = Shortener(mappings.prefixes)
    rows = [write_row(row, shortener) for row in mappings.rows]
    metadata = {
        "curie_map": dict(sorted(shortener.used.items())),
        "mapping_set_id": mappings.iri,
        "mapping_set_title": " ".join(mappings.title.split()),
        "license": mappings.license,
    }
    stated = {key: value for key, value in metadata.items() if value}
    block = yaml.safe_dump(stated, sort_keys=False, allow_unicode=True, width=10_000)
    output = io.StringIO(newline="")
    output.write(textwrap.indent(block, "# "))
    kept = {*_REQUIRED, *_ALWAYS_WRITTEN, *(key for row in rows for key in row if row[key])}
    columns = [column for column in COLUMNS if column in kept]
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([unix_newlines(row[column]) for column in columns] for row in rows)
    return output.getvalue().encode()


def read_sssom(path: Path, *, name: str = "") -> tuple[MappingSet, list[Problem]]:
    """Return the good rows and what is wrong with the others, or raise FormatError."""
    table = read_mapping_table(path, name or path.name, _weigh_column_name)
    columns = _find_columns(table)
    if not table.rows:
        cause = "there is a header but no mappings under it."
        raise FormatError(table.name, cause, table.header_line)
    metadata, prefixes = _read_metadata(table)
    shared = {key: metadata[key] for key in _SHARED if key in metadata}
    rows, problems, unclear_dates = [], [], []
    for row in table.rows:
        cells = dict(zip(columns, row.cells, strict=True))
        cells |= {key: value for key, value in shared.items() if not cells.get(key)}
        try:
            row.check_width()
            rows.append(read_row(cells, prefixes, row.line))
        except BadRowError as error:
            problems.append(Problem(row.line, str(error)))
        else:
            if (written := cells.get("mapping_date")) and not read_date(written):
                unclear_dates.append((row.line, written))
    if problems and not rows and not prefixes:
        cause = "there is no curie_map in # lines above the table, and no row can be read."
        raise FormatError(table.name, f"{cause} {problems[0].cause}", problems[0].line)
    if unclear_dates:
        line, written = unclear_dates[0]
        cause = f"Dates such as {quoted(written)} are unclear, so their rows were read undated."
        problems.append(Problem(line, f"{cause} Write them as YYYY-MM-DD."))
    mappings = MappingSet(
        iri=metadata.get("mapping_set_id", ""),
        title=metadata.get("mapping_set_title", ""),
        prefixes=prefixes,
        rows=rows,
    )
    return replace(mappings, license=metadata.get("license", mappings.license)), problems


def read_mapping_table(path: Path, name: str, vocabulary: Vocabulary) -> Table:
    """Read a table that may have SSSOM's block of `#` lines above it."""
    data = read_bytes(path, name)
    if is_workbook(data):
        return table_from_workbook(data, name, TableOptions(), vocabulary)
    text = unix_newlines(decode(data, name)[0])
    options = TableOptions()
    if header := _HEADER.search(text):
        line = text.count("\n", 0, header.start()) + 1
        options = TableOptions(separator=header[1], header_line=line)
    elif syntax := recognise(text):
        raise FormatError(
            name, f"this is {syntax}, not an SSSOM table or another table of mappings."
        )
    return table_from_text(text, name, options, vocabulary)


def _column_key(cell: str) -> str:
    return "_".join(name_words(cell))


def _weigh_column_name(cell: str) -> int:
    return CERTAIN if _column_key(cell) in COLUMNS else 0


def _find_columns(table: Table) -> list[str]:
    columns = [_column_key(cell) for cell in table.header]
    present = {*columns, "subject_id"} if "subject_label" in columns else set(columns)
    if missing := [column for column in _REQUIRED if column not in present]:
        cause = f"this is not an SSSOM table. It lacks the columns {', '.join(missing)}."
        raise FormatError(table.name, cause, table.header_line or None)
    return columns


def _read_metadata(table: Table) -> tuple[dict[str, str], dict[str, str]]:
    """Return the single values of the leading `#` lines, and their prefixes."""
    block = "\n".join(title[1:] for title in table.titles if title.startswith("#"))
    try:
        # This loader builds only text, lists and dictionaries, so `NO` stays a prefix.
        metadata = yaml.load(block, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = "the # lines above the table are not valid YAML."
        raise FormatError(table.name, cause, mark.line + 1 if mark else None) from error
    if not isinstance(metadata, dict):
        return {}, {}
    return _texts(metadata), _texts(metadata.get("curie_map"))


def _texts(values: object) -> dict[str, str]:
    if not isinstance(values, Mapping):
        return {}
    return {key: value for key, value in values.items() if value and isinstance(value, str)}
