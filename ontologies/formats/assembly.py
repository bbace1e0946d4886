"""Turn the terms that a reader found into a consistent Ontology, whatever the format."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ontologies.errors import FormatError
from ontologies.formats.files import plain_name
from ontologies.formats.vocabulary import OBO_ID_SPACE
from ontologies.terms import Ontology, Relation, Term

EXAMPLES_PER_WARNING = 5


@dataclass
class Draft:
    """An ontology as its file states it: links may dangle and labels may be missing."""

    name: str
    terms: dict[str, Term] = field(default_factory=dict)
    relations: dict[str, Relation] = field(default_factory=dict)
    title: str = ""
    version: str = ""
    iri: str = ""
    prefixes: dict[str, str] = field(default_factory=dict)
    imports: list[str] = field(default_factory=list)
    _flaws: dict[str, dict[str, None]] = field(default_factory=dict)

    def warn(self, flaw: str, example: str = "") -> None:
        """Note a flaw. Each kind becomes one warning, with its first few examples."""
        examples = self._flaws.setdefault(flaw, {})
        if example:
            examples[example[:200]] = None

    def finish(self) -> Ontology:
        live = {term.id for term in self.terms.values() if not term.obsolete}
        if not live:
            cause = "every term is obsolete." if self.terms else "the file defines no terms."
            if self.imports:
                cause += f" It imports {self.imports[0]}, which is not fetched."
            raise FormatError(self.name, cause)
        for address in self.imports:
            self.warn("Imports were not loaded", address)
        terms = {key: self._mend(term, live) for key, term in self.terms.items()}
        for key in _terms_without_a_root(terms):
            self.warn("Terms are in or under a cycle of parents", key)
        return Ontology(
            terms=terms,
            title=self.title or plain_name(self.name).stem,
            version=self.version,
            iri=self.iri,
            prefixes=_used_prefixes(self.prefixes, terms.values()),
            warnings=tuple(_describe(flaw, list(found)) for flaw, found in self._flaws.items()),
            relations=_complete_relations(self.relations, terms.values()),
        )

    def _mend(self, term: Term, live: set[str]) -> Term:
        if not term.label:
            if not term.obsolete:
                self.warn("Terms have no label, so their ids stand in", term.id)
            term = term._replace(label=local_name(term.id) if term.id == term.iri else term.id)
        if term.id in term.parents or not live.issuperset(term.parents):
            for parent in term.parents:
                if parent not in self.terms:
                    self.warn("Parents are not defined in the file", parent)
                elif parent not in live and not term.obsolete:
                    self.warn("Links to obsolete parents were left out", parent)
            parents = tuple(key for key in term.parents if key in live and key != term.id)
            term = term._replace(parents=parents)
        if term.edges:
            term = term._replace(edges=tuple(edge for edge in term.edges if edge.target in live))
        return term


def local_name(iri: str) -> str:
    return iri.rstrip("/#").rpartition("/")[2].rpartition("#")[2] or iri


def _complete_relations(
    declared: Mapping[str, Relation], terms: Iterable[Term]
) -> dict[str, Relation]:
    """Count uses, name what the file leaves unnamed, and state each inverse on both sides."""
    uses = Counter(edge.relation for term in terms if not term.obsolete for edge in term.edges)
    inverses = {each.inverse: key for key, each in declared.items() if each.inverse}
    relations = {}
    for key in dict.fromkeys([*declared, *uses, *inverses]):
        stated = declared.get(key) or Relation(key, "", iri=key if "://" in key else "")
        inverse = stated.inverse or inverses.get(key, "")
        relations[key] = stated._replace(
            label=stated.label or local_name(key),
            inverse="" if inverse == key else inverse,
            symmetric=stated.symmetric or inverse == key,
            uses=uses[key],
        )
    return relations


def _describe(flaw: str, examples: Sequence[str]) -> str:
    if not examples:
        return f"{flaw}."
    more = len(examples) - EXAMPLES_PER_WARNING
    return f"{flaw}: {', '.join(examples[:EXAMPLES_PER_WARNING])}" + (
        f" and {more:,} more." if more > 0 else "."
    )


def _terms_without_a_root(terms: Mapping[str, Term]) -> list[str]:
    """Peel the hierarchy from the top. What never comes loose hangs on a cycle."""
    waiting = {key: len(term.parents) for key, term in terms.items()}
    children: dict[str, list[str]] = {}
    for term in terms.values():
        for parent in term.parents:
            children.setdefault(parent, []).append(term.id)
    loose = [key for key, count in waiting.items() if not count]
    while loose:
        for child in children.get(loose.pop(), ()):
            waiting[child] -= 1
            if not waiting[child]:
                loose.append(child)
    return [key for key, count in waiting.items() if count]


def _used_prefixes(declared: Mapping[str, str], terms: Iterable[Term]) -> dict[str, str]:
    """Keep the prefixes that shorten a term's IRI, and add the OBO Foundry's implied ones."""
    iris = [term.iri for term in terms]
    prefixes = {
        prefix: stem
        for prefix, stem in declared.items()
        if prefix and stem and any(iri.startswith(stem) for iri in iris)
    }
    for iri in iris:
        if implied := OBO_ID_SPACE.match(iri):
            prefixes.setdefault(implied[1], implied[0])
    return prefixes
