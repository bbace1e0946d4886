"""Read an ontology from a table with id, label and parent columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ontologies.errors import FormatError
from ontologies.formats.assembly import Draft
from ontologies.formats.headers import column_key
from ontologies.formats.languages import Text, choose, choose_label
from ontologies.formats.layouts import other_layout
from ontologies.formats.problems import quoted
from ontologies.formats.syntax import UnsupportedError
from ontologies.formats.tables import Row, Table, TableOptions, table_from_text, table_from_workbook
from ontologies.terms import Scope, Synonym, Term

# Column names without spaces or plurals, the most telling first.
_NAMES = {
    "id": "id conceptid concepturi classid termid uniqueid categoryid nodeid identifier curie iri "
    "uri code conceptcode termcode categorycode notation key",
    "label": "label preferredlabel preflabel preferredterm preferredname name termname termlabel "
    "conceptname conceptlabel classname categoryname displayname title term concept category",
    "parent": "parentid parentcode parenturi parentiri parenttermid parentconceptid "
    "parentcategoryid parent broaderid broaderuri broader broaderterm broaderconcept isa "
    "subclassof superclass parentterm parentcategory parentlabel parentname",
    "synonym": "synonym exactsynonym altlabel alternativelabel alternativename alternativeterm "
    "alias aliase",
    "hidden": "hiddenlabel",
    "definition": "definition def description scopenote",
    "obsolete": "obsolete isobsolete deprecated",
    "replacement": "replacedby",
    "language": "language lang",
}
_ROLES = {
    name.removesuffix("s"): (role, rank)
    for role, names in _NAMES.items()
    for rank, name in enumerate(names.split())
}
_LEVEL = re.compile(r"(?:level|tier|l)\d+")
_IRI = re.compile(r"(?:[a-z][a-z0-9+.-]*://|urn:)[^\s<>\"{}|\\^`]+", re.IGNORECASE)
_VALUE_BREAK = re.compile(r"[|\n]")
_YES = {"true", "yes", "y", "1", "x", "obsolete", "deprecated"}


@dataclass
class _Entry:
    """What the rows with one id say, with the language of each row."""

    values: dict[str, list[Text]] = field(default_factory=dict)

    def texts(self, role: str) -> list[Text]:
        return self.values.get(role, [])

    def split(self, role: str) -> list[Text]:
        parts = (
            Text(part.strip(), language)
            for cell, language in self.texts(role)
            for part in _VALUE_BREAK.split(cell)
        )
        return [part for part in dict.fromkeys(parts) if part.text]


def read_term_table(content: str | bytes, name: str, language: str) -> Draft:
    """Read decoded text, or the bytes of a workbook."""
    if isinstance(content, str):
        _refuse_other_layouts(content, name)
        table = table_from_text(content, name, TableOptions(), _is_known)
    else:
        table = table_from_workbook(content, name, TableOptions(), _is_known)
        _refuse_other_layouts("\t".join(table.header), name)
    columns = _find_columns(table)
    draft = Draft(name)
    if "parent" not in columns:
        draft.warn("The table has no parent column, so its terms have no hierarchy")
    entries: dict[str, _Entry] = {}
    for row in table.rows:
        _add_row(row, columns, entries, draft)
    labels = Counter(label.text for entry in entries.values() for label in entry.split("label"))
    by_label = {
        label.text: key
        for key, entry in entries.items()
        for label in entry.split("label")
        if labels[label.text] == 1
    }
    for key, entry in entries.items():
        parents = [p for cell in entry.split("parent") for p in _ids(cell.text, entries, by_label)]
        draft.terms[key] = _term(key, entry, parents, language)
        if max(Counter(tag for _, tag in set(entry.texts("label"))).values(), default=0) > 1:
            draft.warn("Ids have several labels, of which the later ones became synonyms", key)
    return draft


def _refuse_other_layouts(opening: str, name: str) -> None:
    if layout := other_layout(opening):
        raise UnsupportedError(name, layout)


def _is_known(cell: str) -> int:
    return int(column_key(cell) in _ROLES)


def _find_columns(table: Table) -> dict[str, list[int]]:
    """Return the positions of each role's columns, the most telling first."""
    keys = [column_key(name) for name in table.header]
    # "Synonym 2" is one more synonym column.
    stems = [
        key.rstrip("0123456789") if key.startswith(("synonym", "parent")) else key for key in keys
    ]
    columns: dict[str, list[int]] = {}
    for (role, _), position in sorted((_ROLES[s], i) for i, s in enumerate(stems) if s in _ROLES):
        columns.setdefault(role, []).append(position)
    if "label" not in columns and "definition" in columns:  # Code lists say "description".
        columns["label"] = columns.pop("definition")
    if "parent" in columns:  # "Parent name" beside "Parent id" says the same again.
        best = stems[columns["parent"][0]]
        columns["parent"] = [i for i in columns["parent"] if stems[i] == best]
    elif sum(bool(_LEVEL.match(key)) for key in keys) > 1:
        raise UnsupportedError(table.name, "a table of level columns")
    elif _holds_paths(table.rows[:200]):
        raise UnsupportedError(table.name, "a list of paths")
    if missing := [role for role in ("id", "label") if role not in columns]:
        first = ", ".join(table.header if table.header_line else table.rows[0].cells)
        found = f"text with no {' or '.join(missing)} column (it starts {quoted(first)})"
        raise UnsupportedError(table.name, found, table.header_line or None)
    return columns


def _holds_paths(rows: Sequence[Row]) -> bool:
    return sum(any(" > " in cell for cell in row.cells) for row in rows) * 2 > len(rows)


def _add_row(
    row: Row, columns: dict[str, list[int]], entries: dict[str, _Entry], draft: Draft
) -> None:
    key = row.cells[columns["id"][0]]
    if key.startswith("#") and not row.cells[columns["label"][0]]:
        return
    if row.surplus:
        cause = "the row has more cells than the header. Put quotes around text with a separator."
        raise FormatError(draft.name, cause, row.line)
    if not key:
        draft.warn("Rows without an id were skipped", f"line {row.line}")
        return
    language = row.cells[columns["language"][0]].lower() if "language" in columns else ""
    values = entries.setdefault(key, _Entry()).values
    for role, positions in columns.items():
        for position in positions[:1] if role == "label" else positions:
            if cell := row.cells[position]:
                values.setdefault(role, []).append(Text(cell, language))


def _ids(reference: str, entries: dict[str, _Entry], by_label: dict[str, str]) -> list[str]:
    """Resolve a parent given as an id, a label, or ids joined by commas or semicolons."""
    if reference in entries:
        return [reference]
    if reference in by_label:
        return [by_label[reference]]
    if reference.lower() in ("null", "none", "na", "n/a", "nan", "-", "0", "\\n"):
        return []
    # A data frame with gaps in a column of numbers writes 7 as 7.0.
    parts = [part.strip().removesuffix(".0") for part in re.split("[,;]", reference)]
    return list(filter(None, parts)) if any(part in entries for part in parts) else [reference]


def _term(key: str, entry: _Entry, parents: list[str], language: str) -> Term:
    label, synonyms = choose_label(entry.texts("label"), language)
    for role, scope in (("synonym", Scope.EXACT), ("hidden", Scope.HIDDEN)):
        synonyms += (Synonym(text, scope, tag) for text, tag in entry.split(role))
    return Term(
        id=key,
        label=label,
        iri=key if _IRI.fullmatch(key) else "",
        definition=choose(entry.texts("definition"), language),
        synonyms=tuple(dict.fromkeys(synonyms)),
        parents=tuple(dict.fromkeys(parents)),
        obsolete=any(flag.text.lower() in _YES for flag in entry.texts("obsolete")),
        replaced_by=tuple(successor.text for successor in entry.split("replacement")),
    )
