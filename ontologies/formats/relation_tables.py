"""Read the tables that relations are predicted from: examples, concepts, pairs and types."""

import re
from pathlib import Path
from typing import NamedTuple

from ontologies.errors import FormatError
from ontologies.formats.files import decode, read_bytes
from ontologies.formats.named_columns import Cells, Column, Layout, Rows, read_rows
from ontologies.formats.ontology import read_ontology
from ontologies.formats.problems import BadRowError, quoted
from ontologies.formats.syntax import recognise
from ontologies.formats.workbooks import is_workbook
from ontologies.terms import Scope

MAX_EXAMPLES = 50_000
MAX_CONCEPTS = 100_000
MAX_PAIRS = 100_000
MAX_TYPES = 200
MAX_NAME = 200  # Of a relation.
MAX_TEXT = 10_000

_HEAD = Column(
    "head",
    "headlabel headconcept headentity headterm subjectlabel subject source from concept1 entity1 "
    "term1 e1",
    is_required=True,
)
_TAIL = Column(
    "tail",
    "taillabel tailconcept tailentity tailterm objectlabel object target to concept2 entity2 "
    "term2 e2",
    is_required=True,
)
_RELATION_NAMES = (
    "relation relationname relationtype relationlabel relationship relationshiptype "
    "predicatelabel predicate property rel type label"
)
_SENTENCE = Column("sentence", "text context evidence passage example", longest=MAX_TEXT)
_DEFINITION = Column("definition", "def description meaning scopenote", longest=MAX_TEXT)

_EXAMPLES = Layout(
    "examples",
    (_HEAD, Column("relation", _RELATION_NAMES, True, MAX_NAME), _TAIL, _SENTENCE),
    MAX_EXAMPLES,
    unheaded=(("head", "relation", "tail"), ("head", "relation", "tail", "sentence")),
)
_PAIRS = Layout(
    "pairs",
    (Column("id", "pairid identifier key number no"), _HEAD, _TAIL, _SENTENCE),
    MAX_PAIRS,
    unheaded=(("head", "tail"),),
)
_CONCEPTS = Layout(
    "concepts",
    (
        Column(
            "label",
            "preferredlabel preflabel preferredterm conceptname conceptlabel termname name concept "
            "term title",
            is_required=True,
        ),
        _DEFINITION,
        Column("synonyms", "exactsynonym altlabel alternativelabel aliase alia", longest=100_000),
        Column("obsolete", "isobsolete deprecated"),
    ),
    MAX_CONCEPTS,
    unheaded=(("label",), ("label", "definition")),
)
_TYPES = Layout(
    "relation types",
    (
        Column("name", _RELATION_NAMES, True, MAX_NAME),
        _DEFINITION,
        Column("inverse", "inverseof inversename inverserelation", longest=MAX_NAME),
        Column("symmetric", "issymmetric symmetrical"),
        Column("transitive", "istransitive"),
    ),
    MAX_TYPES,
    unheaded=(("name",),),
)
_FLAGS = {
    **dict.fromkeys(["yes", "y", "true", "t", "1", "1.0", "x", "✓"], True),
    **dict.fromkeys(["", "no", "n", "false", "f", "0", "0.0", "-"], False),
}
_NO_VALUE = ("-", "n/a", "na", "null", "none", "no")
_SYNONYM_BREAK = re.compile(r"[|\n]|;\s")


class ExampleRow(NamedTuple):
    line: int
    head: str
    relation: str
    tail: str
    sentence: str = ""


class PairRow(NamedTuple):
    line: int
    id: str
    head: str
    tail: str
    sentence: str = ""
    is_usable: bool = True  # A bad row is kept too, because its id needs an answer.


class ConceptRow(NamedTuple):
    line: int  # 0 in an ontology file.
    label: str
    definition: str = ""
    synonyms: tuple[str, ...] = ()


class TypeRow(NamedTuple):
    line: int
    name: str
    definition: str = ""
    inverse: str = ""
    symmetric: bool = False
    transitive: bool = False


def read_example_table(source: Path | str, *, name: str = "") -> Rows[ExampleRow]:
    """Read a file or pasted text, or raise FormatError. Messages call it `name`."""
    if isinstance(source, Path):
        name = name or source.name
        return read_rows(_content(source, name), name, _EXAMPLES, _example)
    if not source.strip():
        raise FormatError(name or "The text", "there are no examples.")
    return read_rows(source.replace("\0", ""), name or "The text", _EXAMPLES, _example)


def read_pair_table(path: Path) -> Rows[PairRow]:
    """Number the pairs from 1 if none has an id."""

    def unusable(line: int, cells: Cells) -> PairRow:
        return _pair(line, cells)._replace(is_usable=False)

    rows = read_rows(_content(path, path.name), path.name, _PAIRS, _pair, unusable)
    if any(row.id for row in rows.values):
        return rows
    return rows._replace(values=[r._replace(id=str(n)) for n, r in enumerate(rows.values, 1)])


def read_concept_table(path: Path) -> Rows[ConceptRow]:
    """Take an ontology's live terms too, without their hierarchy and edges."""
    content = _content(path, path.name)
    if isinstance(content, bytes) or not recognise(content):
        values, problems, assumption = read_rows(content, path.name, _CONCEPTS, _concept)
        return Rows([value for value in values if value], problems, assumption)
    terms = read_ontology(path).live
    if len(terms) > MAX_CONCEPTS:
        raise FormatError(path.name, f"the ontology has more than {MAX_CONCEPTS:,} concepts.")
    concepts = []
    for term in terms:
        synonyms = dict.fromkeys(each.text for each in term.synonyms if each.scope == Scope.EXACT)
        concepts.append(ConceptRow(0, term.label, term.definition, tuple(synonyms)))
    return Rows(concepts, [])


def read_type_table(path: Path) -> Rows[TypeRow]:
    return read_rows(_content(path, path.name), path.name, _TYPES, _type)


def _content(path: Path, name: str) -> str | bytes:
    data = read_bytes(path, name)
    return data if is_workbook(data) else decode(data, name)[0]


def _example(line: int, cells: Cells) -> ExampleRow:
    return ExampleRow(line, **cells)


def _pair(line: int, cells: Cells) -> PairRow:
    return PairRow(line, cells["id"], cells["head"], cells["tail"], cells["sentence"])


def _concept(line: int, cells: Cells) -> ConceptRow | None:
    if _flag(cells, "obsolete"):
        return None
    synonyms = dict.fromkeys(map(str.strip, _SYNONYM_BREAK.split(cells["synonyms"])))
    return ConceptRow(line, cells["label"], cells["definition"], tuple(filter(None, synonyms)))


def _type(line: int, cells: Cells) -> TypeRow:
    inverse = "" if cells["inverse"].casefold() in _NO_VALUE else cells["inverse"]
    flags = _flag(cells, "symmetric"), _flag(cells, "transitive")
    return TypeRow(line, cells["name"], cells["definition"], inverse, *flags)


def _flag(cells: Cells, role: str) -> bool:
    written = cells[role].casefold()
    if written != role and written not in _FLAGS:
        raise BadRowError(f"{quoted(cells[role])} in “{role}” is neither yes nor no.")
    return _FLAGS.get(written, True)
