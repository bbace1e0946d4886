"""Read earlier decisions: a table of phrases and terms, or one that Termloom exported."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ontologies.errors import FormatError
from ontologies.formats.headers import CERTAIN, name_words
from ontologies.formats.problems import BadRowError, Problem, quoted
from ontologies.formats.sssom import read_mapping_table
from ontologies.mappings import BY_A_PERSON
from ontologies.terms import short_id

# Each role's column names, the most telling first.
_COLUMNS = {
    "phrase": ("phrase", "phrases", "subject label", "verbatim", "text"),
    "target_id": ("target id", "term id", "object id", "concept id", "target"),
    "group": ("group id", "group", "subject id"),
    "verdict": ("verdict", "predicate modifier", "status"),
    "justification": ("mapping justification",),
}

_FORMULA_GUARD = re.compile(r"^'(?=[-=+@])")  # As a CSV export puts it.


class Outcome(StrEnum):
    MATCH = "match"
    REJECT = "reject"
    NO_TERM = "no term"


_VERDICTS = {
    **dict.fromkeys(["", "match", "matched", "accepted", "approved", "yes"], Outcome.MATCH),
    **dict.fromkeys(["reject", "rejected", "not", "no"], Outcome.REJECT),
    **dict.fromkeys(["no term", "no match"], Outcome.NO_TERM),
    **dict.fromkeys(["undecided", "unsure", "unchecked", "accepted unread"], None),
}


class DecisionRow(NamedTuple):
    phrase: str
    group: str
    outcome: Outcome
    term_id: str  # As the ontology spells it. Empty for "no term".


def read_decisions(path: Path, term_ids: Iterable[str]) -> tuple[list[DecisionRow], list[Problem]]:
    """Return the verdicts that people gave, and what is wrong with the other rows."""
    table = read_mapping_table(path, path.name, _weigh_column_name)
    names = [_words(cell) for cell in table.header]
    columns = {
        role: names.index(found[0])
        for role, known in _COLUMNS.items()
        if (found := [name for name in known if name in names])
    }
    if missing := [role for role in ("phrase", "target_id") if role not in columns]:
        cause = f"a table of decisions needs the column {' and '.join(missing)}."
        raise FormatError(table.name, cause, table.header_line or None)
    terms, rows, problems = _Terms(term_ids), [], []
    for row in table.rows:
        try:
            row.check_width()
            if read := _read_row({role: row.cells[i] for role, i in columns.items()}, terms):
                rows.append(read)
        except BadRowError as error:
            problems.append(Problem(row.line, str(error)))
    return rows, problems


def _read_row(cells: Mapping[str, str], terms: "_Terms") -> DecisionRow | None:
    verdict, term = _words(cells.get("verdict", "")), cells["target_id"]
    if verdict not in _VERDICTS:
        raise BadRowError(
            f"The verdict {quoted(cells['verdict'])} is not match, reject or no term."
        )
    outcome = _VERDICTS[verdict]
    justification = cells.get("justification", "")
    if outcome is None or (":" in justification and not justification.endswith(BY_A_PERSON)):
        return None
    if not (phrase := _FORMULA_GUARD.sub("", cells["phrase"])):
        raise BadRowError("There is no phrase.")
    if outcome == Outcome.NO_TERM or short_id(term).endswith("notermfound"):
        return DecisionRow(phrase, cells.get("group", ""), Outcome.NO_TERM, "")
    if not term:
        raise BadRowError("There is no target_id. Write sssom:NoTermFound if no term fits.")
    return DecisionRow(phrase, cells.get("group", ""), outcome, terms.find(term))


class _Terms:
    def __init__(self, term_ids: Iterable[str]) -> None:
        self._ids = set(term_ids)
        self._by_key = defaultdict(list)
        for term_id in self._ids:
            self._by_key[short_id(term_id)].append(term_id)

    def find(self, written: str) -> str:
        """Take any spelling of an id. An export may have put a prefix of its own before it."""
        if written in self._ids:
            return written
        for key in (short_id(written), short_id(written.partition(":")[2])):
            if len(found := self._by_key.get(key, [])) == 1:
                return found[0]
        raise BadRowError(f"The term {quoted(written)} is unknown, obsolete or outside the branch.")


def _words(cell: str) -> str:
    return " ".join(name_words(cell))


def _weigh_column_name(cell: str) -> int:
    is_known = any(_words(cell) in known for known in _COLUMNS.values())
    return CERTAIN if _words(cell) in ("phrase", "target id", "object id") else int(is_known)
