"""Turn the tables of `termloom relate` into concepts, examples and pairs."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from models_ml.relations.entailment import Entailments
from models_ml.relations.values import UNRELATED, Concept, Example, Pair
from models_ml.text.labels import Labels
from ontologies.errors import FormatError
from ontologies.formats import relation_tables as tables
from ontologies.formats.named_columns import Rows
from ontologies.formats.problems import BadRowError, Problem, quoted
from ontologies.formats.relation_tables import ConceptRow, ExampleRow, PairRow, TypeRow
from termloom.cli.console import tell
from termloom.cli.inputs import report_problems
from termloom.cli.relation_types import Types

MAX_HINTS = 100  # Each compares a name with every label.
Row = TypeVar("Row", ConceptRow, ExampleRow, TypeRow)


class RelationInputs:
    """Read the concepts and types first, then the examples, then the pairs."""

    def __init__(self) -> None:
        self.concepts: list[Concept] = []
        self.types = Types()
        self.examples: list[Example] = []
        self._labels = Labels()
        self._concept_file = ""
        self._hints_left = MAX_HINTS

    def read_concepts(self, path: Path) -> None:
        self._concept_file = path.name
        merged: dict[str, Concept] = {}
        twins: dict[str, None] = {}

        def add(row: ConceptRow) -> None:
            first = merged.get(row.label, Concept(row.label))
            if first.definition and row.definition not in ("", first.definition):
                twins[row.label] = None
            synonyms = tuple(dict.fromkeys(first.synonyms + row.synonyms))
            merged[row.label] = Concept(row.label, first.definition or row.definition, synonyms)

        _take(path, tables.read_concept_table(path), add, "a concept")
        for label in twins:
            tell(f"{path.name}: {quoted(label)} has several definitions. The first is used.")
        for concept in merged.values():
            self._add(concept)

    def read_types(self, path: Path) -> None:
        _take(path, tables.read_type_table(path), self.types.describe, "a relation type")

    def read_examples(self, path: Path) -> None:
        stated = Entailments(self.types.by_name.values())

        def add(row: ExampleRow) -> None:
            find = self._known if self._concept_file else self._known_or_new
            head, tail = find(row.head), find(row.tail)
            if head == tail:
                raise BadRowError("The head and the tail are the same concept.")
            example = Example(head, self.types.name(row.relation), tail, row.sentence)
            if stated.closes_cycle(example.edge):
                raise BadRowError(f"It would make {quoted(row.head)} a kind of itself.")
            stated.add(example.edge)
            self.examples.append(example)

        _take(path, tables.read_example_table(path), add, "an example")
        self.examples = list(dict.fromkeys(self.examples))
        if all(example.relation == UNRELATED for example in self.examples):
            raise FormatError(path.name, "no example shows a relation. Give at least one.")

    def read_pairs(self, path: Path) -> list[tuple[PairRow, Pair | None]]:
        """Return a row for each id, with its pair unless the row is bad."""
        rows, problems, assumption = tables.read_pair_table(path)
        if assumption:
            tell(f"{path.name}: {assumption}")
        report_problems(path, problems, "It is answered with none, at confidence 0.")
        listed = len(self.concepts)
        lines: dict[str, int] = {}
        pairs: list[tuple[PairRow, Pair | None]] = []
        for row in rows:
            if row.id and lines.setdefault(row.id, row.line) != row.line:
                cause = f"The id {quoted(row.id)} is already on line {lines[row.id]}."
                report_problems(path, [Problem(row.line, cause)])
            elif row.is_usable:
                head, tail = self._known_or_new(row.head), self._known_or_new(row.tail)
                pairs.append((row, Pair(head, tail, row.sentence)))
            else:
                pairs.append((row, None))
        if not any(pair and pair.head != pair.tail for _, pair in pairs):
            raise FormatError(path.name, "no row holds a pair of two concepts.")
        if self._concept_file and (added := self.concepts[listed:]):
            names = quoted(added[0].label) + f" and {len(added) - 1:,} more" * (len(added) > 1)
            tell(f"{path.name}: {self._concept_file} gives no single definition for {names}.")
        return pairs

    def _add(self, concept: Concept) -> int:
        self.concepts.append(concept)
        return self._labels.add(concept.label, concept.synonyms)

    def _known_or_new(self, name: str) -> int:
        found = self._labels.find(name)
        return found[0] if len(found) == 1 else self._add(Concept(name))

    def _known(self, name: str) -> int:
        found = self._labels.find(name)
        if len(found) == 1:
            return found[0]
        if found:
            choices = " or ".join(quoted(self.concepts[place].label) for place in found[:3])
            raise BadRowError(f"{quoted(name)} may be {choices}.")
        self._hints_left -= 1
        nearest = self._labels.nearest(name) if self._hints_left >= 0 else ""
        hint = f" The nearest label is {quoted(nearest)}." if nearest else ""
        raise BadRowError(f"{quoted(name)} is not a concept in {self._concept_file}.{hint}")


def _take(path: Path, rows: Rows[Row], use: Callable[[Row], None], subject: str) -> None:
    """Use each row, and report those that the reader or `use` refuses in the file's order."""
    if rows.assumption:
        tell(f"{path.name}: {rows.assumption}")
    refused = []
    for row in rows.values:
        try:
            use(row)
        except BadRowError as error:
            refused.append(Problem(row.line, str(error)))
    report_problems(path, sorted(rows.problems + refused, key=lambda problem: problem.line))
    if len(refused) == len(rows.values):
        raise FormatError(path.name, f"no row holds {subject} that can be used.")
