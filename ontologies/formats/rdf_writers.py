"""Write a curator's own ontology as OWL or SKOS."""

from collections.abc import Mapping

from rdflib import Literal

from ontologies.formats import vocabulary as v
from ontologies.formats.prefixes import BUILT_IN
from ontologies.formats.rdf_output import Triples, writable
from ontologies.formats.syntax import Syntax
from ontologies.formats.vocabulary import OWL, RDF, RDFS, SKOS
from ontologies.mappings import BY_A_PERSON, MatchKind
from ontologies.publication import Link, Publication
from ontologies.terms import Relation, Term

UNREAD_NOTE = "Proposed by a model, and accepted unread."
_TYPE, _LABEL, _COMMENT = RDF + "type", RDFS + "label", RDFS + "comment"
_SYNONYM = v.OBO_IN_OWL + "hasExactSynonym"
_JUSTIFICATION = BUILT_IN["sssom"] + "mapping_justification"
_CONFIDENCE = BUILT_IN["sssom"] + "confidence"
_TITLE = v.DC_TERMS + "title"
_OBO_REPLACED_BY, _DC_REPLACED_BY = v.REPLACED_BY
_ANNOTATIONS = (
    *(_TITLE, v.DEFINITION, _SYNONYM, _OBO_REPLACED_BY, _JUSTIFICATION, _CONFIDENCE),
    *(f"{SKOS}{kind}Match" for kind in MatchKind),
)


def write_owl(publication: Publication, syntax: Syntax) -> bytes:
    ontology, out = publication.ontology, Triples(syntax)
    out.add(ontology.iri, _TYPE, OWL + "Ontology")
    out.add_text(ontology.iri, _TITLE, ontology.title)
    for annotation in _ANNOTATIONS:
        out.add(annotation, _TYPE, OWL + "AnnotationProperty")
    names = {key: key for key in ontology.relations}
    for relation in ontology.relations.values():
        _declare(out, relation, names, v.DEFINITION)
    for term in ontology.terms.values():
        out.add(term.id, _TYPE, OWL + "Class")
        _describe(out, term, _LABEL, _SYNONYM, v.DEFINITION, _OBO_REPLACED_BY)
        for link in _links(term):
            above = _restriction(out, link) if link.relation else link.tail
            _state(out, term.id, RDFS + "subClassOf", above, is_unread=link in publication.unread)
    _add_mappings(out, publication)
    return out.serialise()


def write_skos(publication: Publication, syntax: Syntax) -> bytes:
    ontology, out = publication.ontology, Triples(syntax)
    out.add(ontology.iri, _TYPE, SKOS + "ConceptScheme")
    out.add_text(ontology.iri, _TITLE, ontology.title)
    out.add_text(ontology.iri, SKOS + "prefLabel", ontology.title)
    names = {key: out.predicate(key) for key in ontology.relations}
    for relation in ontology.relations.values():
        _declare(out, relation, names, SKOS + "definition")
    for term in ontology.terms.values():
        out.add(term.id, _TYPE, SKOS + "Concept")
        out.add(term.id, SKOS + "inScheme", ontology.iri)
        texts = SKOS + "prefLabel", SKOS + "altLabel", SKOS + "definition"
        _describe(out, term, *texts, _DC_REPLACED_BY)
        if not term.parents and not term.obsolete:
            out.add(term.id, SKOS + "topConceptOf", ontology.iri)
            out.add(ontology.iri, SKOS + "hasTopConcept", term.id)
        for link in _links(term):
            predicate = names[link.relation] if link.relation else SKOS + "broader"
            _state(out, term.id, predicate, link.tail, is_unread=link in publication.unread)
    _add_mappings(out, publication)
    return out.serialise()


def _declare(out: Triples, relation: Relation, names: Mapping[str, str], definition: str) -> None:
    iri = names[relation.id]
    out.add(iri, _TYPE, OWL + "ObjectProperty")
    if relation.symmetric:
        out.add(iri, _TYPE, OWL + "SymmetricProperty")
    if relation.transitive:
        out.add(iri, _TYPE, OWL + "TransitiveProperty")
    out.add_text(iri, _LABEL, relation.label)
    out.add_text(iri, definition, relation.definition)
    if relation.inverse:
        out.add(iri, OWL + "inverseOf", names[relation.inverse])
    if iri != relation.id:
        out.add(iri, OWL + "equivalentProperty", relation.id)


def _describe(
    out: Triples, term: Term, label: str, synonym: str, definition: str, replaced_by: str
) -> None:
    out.add_text(term.id, label, term.label)
    out.add_text(term.id, definition, term.definition)
    for each in term.synonyms:
        if writable(each.text) != writable(term.label):  # SKOS forbids one text as both.
            out.add_text(term.id, synonym, each.text)
    if term.obsolete:
        out.add(term.id, OWL + "deprecated", Literal(True))
    for heir in term.replaced_by:
        out.add(term.id, replaced_by, heir)


def _links(term: Term) -> list[Link]:
    parents = [Link(term.id, "", parent) for parent in term.parents]
    return parents + [Link(term.id, *edge) for edge in term.edges]


def _restriction(out: Triples, link: Link) -> str:
    restriction = out.blank(OWL + "Restriction")
    out.add(restriction, OWL + "onProperty", link.relation)
    out.add(restriction, OWL + "someValuesFrom", link.tail)
    return restriction


def _state(out: Triples, subject: str, predicate: str, value: str, *, is_unread: bool) -> str:
    """Return the node that marks an unread triple, for more to be said of it."""
    out.add(subject, predicate, value)
    if not is_unread:
        return ""
    axiom = out.blank(OWL + "Axiom")
    out.add(axiom, OWL + "annotatedSource", subject)
    out.add(axiom, OWL + "annotatedProperty", predicate)
    out.add(axiom, OWL + "annotatedTarget", value)
    out.add_text(axiom, _COMMENT, UNREAD_NOTE)
    return axiom


def _add_mappings(out: Triples, publication: Publication) -> None:
    """SKOS allows a pair only one kind of match."""
    latest = {(row.subject_iri, row.object_iri): row for row in publication.mappings}
    for (subject, term), row in latest.items():
        if row.denied or term in ("", subject):
            continue
        is_unread = row.justification not in BY_A_PERSON
        if axiom := _state(out, subject, f"{SKOS}{row.kind}Match", term, is_unread=is_unread):
            out.add(axiom, _JUSTIFICATION, BUILT_IN["semapv"] + row.justification)
            if row.confidence is not None:
                out.add(axiom, _CONFIDENCE, Literal(row.confidence))
