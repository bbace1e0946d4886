"""Read the terms of an OWL ontology or a SKOS vocabulary."""

from collections import defaultdict
from collections.abc import Iterator

from ontologies.formats import vocabulary as v
from ontologies.formats.assembly import Draft, local_name
from ontologies.formats.languages import Text, choose, choose_label
from ontologies.formats.rdf_graph import BASE_IRI, Graph, is_blank, parse_graph
from ontologies.formats.syntax import Syntax
from ontologies.formats.vocabulary import OBO_IN_OWL, OBO_STEM, OWL, RDF, RDFS, SKOS, SKOS_XL
from ontologies.terms import Edge, Relation, Scope, Synonym, Term

_TYPE = RDF + "type"
_LABEL = RDFS + "label"
_SUBCLASS = RDFS + "subClassOf"
_PREFERRED = (SKOS + "prefLabel", SKOS_XL + "prefLabel")
_NODE_TEXTS = (SKOS_XL + "literalForm", RDF + "value", _LABEL)
_DEFINITIONS = (v.DEFINITION, SKOS + "definition", OBO_IN_OWL + "hasDefinition")
_FALLBACK_DEFINITIONS = (SKOS + "scopeNote", v.DC_TERMS + "description")
_SYNONYMS = {OBO_IN_OWL + name: scope for name, scope in v.SYNONYM_SCOPES.items()} | {
    OBO_IN_OWL + "hasSynonym": Scope.RELATED,
    OBO_STEM + "IAO_0000118": Scope.EXACT,
    SKOS + "altLabel": Scope.EXACT,
    SKOS_XL + "altLabel": Scope.EXACT,
    SKOS + "hiddenLabel": Scope.HIDDEN,
    SKOS_XL + "hiddenLabel": Scope.HIDDEN,
}
_PREDICATES = (
    *(_TYPE, _SUBCLASS, *_PREFERRED, *_NODE_TEXTS, *_DEFINITIONS, *_FALLBACK_DEFINITIONS),
    *(*_SYNONYMS, *v.TITLES, *v.REPLACED_BY, v.VERSION_INFO, v.CONSIDER, v.ALTERNATIVE_ID),
    *(v.NAMESPACE, OBO_IN_OWL + "inSubset", SKOS + "broader", SKOS + "narrower"),
    *(OWL + name for name in ("deprecated", "imports", "versionIRI")),
    *(OWL + name for name in ("onProperty", "someValuesFrom", "inverseOf")),
)
_TERM_TYPES = {OWL + "Class", OWL + "DeprecatedClass", RDFS + "Class", SKOS + "Concept"}
_SYMMETRIC, _TRANSITIVE = OWL + "SymmetricProperty", OWL + "TransitiveProperty"
_RELATION_TYPES = {OWL + "ObjectProperty", _SYMMETRIC, _TRANSITIVE}


def read_rdf(text: str, name: str, syntax: Syntax, language: str) -> Draft:
    graph = parse_graph(text, name, syntax, _PREDICATES)
    draft = Draft(name, prefixes=graph.prefixes)
    _read_header(graph, draft, language)
    draft.relations = {each.id: each for each in _relations(graph, language)}
    broader = defaultdict(list)
    for parent in graph.statements[SKOS + "narrower"]:
        for child in graph.resources(parent, SKOS + "narrower"):
            broader[child].append(parent)
    for iri in _term_iris(graph):
        draft.terms[iri] = _term(graph, iri, broader.get(iri, []), language)
        if links := [edge for edge in graph.links.get(iri, ()) if edge.relation in draft.relations]:
            term = draft.terms[iri]
            draft.terms[iri] = term._replace(edges=tuple(dict.fromkeys([*term.edges, *links])))
        if iri.startswith(BASE_IRI.rpartition("/")[0]):
            draft.warn(f"The file has relative IRIs and no base, so {BASE_IRI} stands in")
    return draft


def _term_iris(graph: Graph) -> list[str]:
    types = graph.statements[_TYPE]
    typed = (iri for iri, found in types.items() if not _TERM_TYPES.isdisjoint(found))
    # Only a class can have a superclass, and only a concept a broader one: the type is implied.
    implied = (
        iri
        for predicate in (_SUBCLASS, SKOS + "broader", SKOS + "narrower")
        for iri in graph.statements[predicate]
        if graph.objects(iri, _LABEL, *_PREFERRED)
    )
    iris = dict.fromkeys([*typed, *implied])
    return [iri for iri in iris if not is_blank(iri) and not v.is_built_in(iri)]


def _read_header(graph: Graph, draft: Draft, language: str) -> None:
    headers = [
        subject
        for kind in (OWL + "Ontology", SKOS + "ConceptScheme")
        for subject, types in graph.statements[_TYPE].items()
        if kind in types
    ]
    for header in headers:
        draft.imports += graph.values(header, OWL + "imports")
    for header in (header for header in headers if header not in draft.imports):
        titles = _texts(graph, header, *v.TITLES, *_PREFERRED, _LABEL)
        versions = graph.values(header, v.VERSION_INFO, OWL + "versionIRI")
        draft.iri = draft.iri or ("" if is_blank(header) or header == BASE_IRI else header)
        draft.title = draft.title or choose(titles, language)
        draft.version = draft.version or next(iter(versions), "")


def _relations(graph: Graph, language: str) -> Iterator[Relation]:
    for iri, types in graph.statements[_TYPE].items():
        if _RELATION_TYPES.isdisjoint(types) or is_blank(iri) or v.is_built_in(iri):
            continue
        yield Relation(
            id=iri,
            label=choose(_texts(graph, iri, _LABEL, *_PREFERRED), language),
            iri=iri,
            definition=_definition(graph, iri, language),
            inverse=next(iter(graph.values(iri, OWL + "inverseOf")), ""),
            symmetric=_SYMMETRIC in types,
            transitive=_TRANSITIVE in types,
        )


def _definition(graph: Graph, iri: str, language: str) -> str:
    texts = _texts(graph, iri, *_DEFINITIONS) or _texts(graph, iri, *_FALLBACK_DEFINITIONS)
    return choose(texts, language)


def _term(graph: Graph, iri: str, stated_by_parents: list[str], language: str) -> Term:
    types = graph.objects(iri, _TYPE)
    labels = (*_PREFERRED, _LABEL) if SKOS + "Concept" in types else (_LABEL, *_PREFERRED)
    label, synonyms = choose_label(_texts(graph, iri, *labels), language)
    for predicate, scope in _SYNONYMS.items():
        if iri in graph.statements[predicate]:
            synonyms += (Synonym(text, scope, tag) for text, tag in _texts(graph, iri, predicate))
    above = graph.resources(iri, _SUBCLASS, SKOS + "broader") + stated_by_parents
    deprecated = {value.lower() for value in graph.values(iri, OWL + "deprecated")}

    def references(*predicates: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(v.as_iri, graph.values(iri, *predicates))))

    return Term(
        id=iri,
        label=label,
        iri=iri,
        definition=_definition(graph, iri, language),
        synonyms=tuple(dict.fromkeys(synonyms)),
        parents=tuple(dict.fromkeys(p for p in above if not is_blank(p) and not v.is_built_in(p))),
        edges=tuple(dict.fromkeys(_edges(graph, above))),
        obsolete=bool(deprecated & {"true", "1"})
        or v.OBSOLETE_CLASS in above
        or OWL + "DeprecatedClass" in types,
        replaced_by=references(*v.REPLACED_BY),
        consider=references(v.CONSIDER),
        alt_ids=references(v.ALTERNATIVE_ID),
        attributes=(
            *(("namespace", value) for value in graph.values(iri, v.NAMESPACE)),
            *(("subset", local_name(s)) for s in graph.values(iri, OBO_IN_OWL + "inSubset")),
        ),
    )


def _edges(graph: Graph, superclasses: list[str]) -> Iterator[Edge]:
    for restriction in filter(is_blank, superclasses):
        for relation in graph.values(restriction, OWL + "onProperty"):
            for target in graph.values(restriction, OWL + "someValuesFrom"):
                yield Edge(relation, target)


def _texts(graph: Graph, subject: str, *predicates: str) -> list[Text]:
    """Return the literals, taking the text of any value that is itself a node."""
    return [
        text
        for node in graph.objects(subject, *predicates)
        for text in (graph.objects(node, *_NODE_TEXTS) if isinstance(node, str) else [node])
        if isinstance(text, Text) and text.text
    ]
