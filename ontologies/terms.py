"""Terms and ontologies as plain values."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from ontologies.errors import InputError


class Scope(StrEnum):
    EXACT = "exact"
    BROAD = "broad"
    NARROW = "narrow"
    RELATED = "related"
    HIDDEN = "hidden"  # Found by search, never listed.


class Synonym(NamedTuple):
    text: str
    scope: Scope = Scope.EXACT
    language: str = ""


class Edge(NamedTuple):
    relation: str
    target: str


class Relation(NamedTuple):
    """A type of edge."""

    id: str  # As `Edge.relation` holds it.
    label: str
    iri: str = ""  # Empty when the file gives no way to form one.
    definition: str = ""
    inverse: str = ""  # The id of another relation of this ontology.
    symmetric: bool = False
    transitive: bool = False
    uses: int = 0  # How many edges of live terms have this type.


class Term(NamedTuple):
    id: str  # As the file gives it: a CURIE from OBO, an IRI from RDF, the cell from a table.
    label: str
    iri: str = ""  # Empty when the file gives no way to form one.
    definition: str = ""
    synonyms: tuple[Synonym, ...] = ()
    parents: tuple[str, ...] = ()  # Live terms of this ontology; a primary parent comes first.
    edges: tuple[Edge, ...] = ()
    obsolete: bool = False
    replaced_by: tuple[str, ...] = ()
    consider: tuple[str, ...] = ()
    alt_ids: tuple[str, ...] = ()
    level_name: str = ""
    attributes: tuple[tuple[str, str], ...] = ()  # Such as ("subset", "core").


def short_id(identifier: str) -> str:
    """Reduce the spellings of one id (`T:0042`, `t_0042`, its IRI) to a single key."""
    tail = identifier.strip().strip("<>").rstrip("/").rpartition("/")[2].rpartition("#")[2]
    return tail.replace("_", ":", 1).casefold()


@dataclass(frozen=True)
class Ontology:
    terms: Mapping[str, Term]  # By id, in the file's order, obsolete ones included.
    title: str = ""
    version: str = ""
    iri: str = ""
    prefixes: Mapping[str, str] = field(default_factory=dict)  # CURIE prefix to IRI stem.
    warnings: tuple[str, ...] = ()
    relations: Mapping[str, Relation] = field(default_factory=dict)  # By id, unused ones included.

    @cached_property
    def live(self) -> list[Term]:
        return [term for term in self.terms.values() if not term.obsolete]

    @cached_property
    def children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for term in self.live:
            for parent in term.parents:
                children[parent].append(term.id)
        return dict(children)

    def find(self, identifier: str) -> Term | None:
        """Return the one term that any spelling of an id names."""
        if identifier in self.terms:
            return self.terms[identifier]
        key = short_id(identifier)
        found = [term for term in self.terms.values() if short_id(term.id) == key]
        return found[0] if len(found) == 1 else None

    def branch(self, root: str = "") -> list[Term]:
        """Return the live terms at and under `root` in the file's order; all without one."""
        if not root:
            return self.live
        top = self.find(root)
        if top is None or top.obsolete:
            fault = "obsolete" if top else "not a term of this ontology"
            raise InputError(f"The branch {root} is {fault}.")
        inside, waiting = {top.id}, [top.id]
        while waiting:
            found = set(self.children.get(waiting.pop(), ())) - inside
            inside |= found
            waiting.extend(found)
        return [term for term in self.live if term.id in inside]
