"""A curator's own ontology, as it is written to a file."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from ontologies.mappings import MappingRow
from ontologies.terms import Ontology


class Link(NamedTuple):
    head: str
    relation: str  # Empty for a link to a parent.
    tail: str


@dataclass(frozen=True)
class Publication:
    ontology: Ontology  # The id of each term and relation is its IRI.
    mappings: Sequence[MappingRow] = ()  # Of two rows for one pair, the later counts.
    unread: Set[Link] = frozenset()  # A model's proposals that were accepted in bulk.
