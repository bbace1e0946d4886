"""What relation prediction takes and gives. A concept is known by its place in the problem."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ontologies.terms import Ontology

IS_A = "is_a"  # The name of the hierarchy's relation.
UNRELATED = "none"
DEFAULT, BOLT_K = METHODS = ("default", "bolt-k")

Span = tuple[int, int]  # In characters, from 0.


class Concept(NamedTuple):
    label: str
    definition: str = ""
    synonyms: tuple[str, ...] = ()


class RelationType(NamedTuple):
    name: str  # Unique within a problem.
    definition: str = ""
    inverse: str = ""  # The name of another type.
    symmetric: bool = False
    transitive: bool = False


class Edge(NamedTuple):
    head: int
    relation: str
    tail: int


class Example(NamedTuple):
    head: int
    relation: str  # UNRELATED says that no type fits, in either direction.
    tail: int
    sentence: str = ""
    was_proposed: bool = False  # A verdict on a proposal, which tells how often those are right.

    @property
    def edge(self) -> Edge:
        return Edge(self.head, self.relation, self.tail)


class Pair(NamedTuple):
    head: int
    tail: int
    sentence: str = ""


@dataclass(frozen=True, kw_only=True)
class Problem:
    concepts: Sequence[Concept]
    types: Sequence[RelationType]
    examples: Sequence[Example]  # What people gave or approved one by one, oldest first.
    unread: Sequence[Edge] = ()  # Accepted in bulk: they hold, but teach nothing.
    denied: Sequence[Edge] = ()  # Rejected. Another type may still fit the pair.
    hints: Sequence[Edge] = ()  # Between mapped terms, under their ontology's relation names.
    passages: Sequence[str] = ()  # The corpus.
    source: Ontology | None = None
    source_passages: Sequence[str] = ()  # Without any, the source's definitions serve.


class Origin(StrEnum):
    SENTENCE = "sentence"  # Given with the pair.
    DEFINITION = "definition"  # The text is a label, a colon and its definition.
    CORPUS = "corpus"


class Sighting(NamedTuple):
    """A text in which both concepts of a pair occur."""

    text: str
    head: Span
    tail: Span
    origin: Origin
    passage: int = -1  # Its place in the corpus.

    def reversed(self) -> "Sighting":
        return self._replace(head=self.tail, tail=self.head)


class Evidence(NamedTuple):
    sighting: Sighting
    weights: tuple[tuple[Span, float], ...]  # How much words count for the relation, from 0 to 1.


class Proposal(NamedTuple):
    edge: Edge
    confidence: float
    alternatives: tuple[tuple[Edge, float], ...] = ()  # Other types and the reverse, best first.
    evidence: tuple[Evidence, ...] = ()
    reasons: tuple[str, ...] = ()  # Whole sentences, for the curator.


class Novelty(NamedTuple):
    """Related pairs that fit no known type, and resemble each other."""

    wording: str  # What their texts mostly say, as a first name for the type.
    confidence: float
    pairs: tuple[tuple[Pair, Sighting | None], ...]  # The most typical first.


class Quality(NamedTuple):
    """How the model does on examples that it was not shown."""

    tested: int
    right: int
    stated: float  # The mean confidence of its answers.


class Findings(NamedTuple):
    proposals: list[Proposal]  # Surest first, doubtful ones included.
    novelties: list[Novelty]
    quality: Quality
    candidates: int  # How many pairs were scored.
    is_source_used: bool


UNMEASURED = Quality(0, 0, 0)
NO_FINDINGS = Findings([], [], UNMEASURED, 0, False)
