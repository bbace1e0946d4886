"""Read OBO Graphs JSON."""

import json
import re
from collections import defaultdict
from typing import Any

from ontologies.errors import FormatError
from ontologies.formats import vocabulary as v
from ontologies.formats.assembly import Draft, local_name
from ontologies.formats.syntax import UnsupportedError
from ontologies.terms import Edge, Relation, Scope, Synonym, Term

Json = dict[str, Any]

_PARENT_PREDICATES = ("is_a", "subClassOf", "rdfs:subClassOf", v.RDFS + "subClassOf")
_INVERSE_PREDICATES = ("inverseOf", "owl:inverseOf", v.OWL + "inverseOf")
_NODE_TYPES = ("", "CLASS", "PROPERTY", "INDIVIDUAL")
# JSON can escape these; no database takes them.
_HALF_A_CHARACTER = re.compile("[\0\ud800-\udfff]")


class _ShapeError(Exception):
    """Valid JSON in which a key holds the wrong kind of value."""


def read_obographs(text: str, name: str) -> Draft:
    document = _parse(text, name)
    if not isinstance(document, dict) or not {"graphs", "nodes"} & document.keys():
        raise UnsupportedError(name, "JSON without “graphs”")
    draft = Draft(name)
    try:
        graphs = _objects(document, "graphs") or [document]
        _read_header(graphs[0], draft)
        _read_terms(graphs, draft)
    except _ShapeError as error:
        raise FormatError(name, f"this is not valid OBO Graphs JSON: {error}.") from error
    return draft


def _parse(text: str, name: str) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cut = not text.rstrip().endswith("}") or error.pos >= len(text.rstrip())
        cause = "the JSON is cut off." if cut else f"the JSON is not valid ({error.msg})."
        raise FormatError(name, cause, error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise FormatError(name, "the JSON nests too deeply or holds a huge number.") from error


def _read_header(graph: Json, draft: Draft) -> None:
    meta = _object(graph, "meta")
    values = _property_values(meta)
    titles = [title for predicate in v.TITLES for title in values[predicate]]
    draft.iri = _text(graph, "id")
    draft.title = titles[0] if titles else _text(graph, "lbl")
    draft.version = next(iter(values[v.VERSION_INFO]), _text(meta, "version"))
    draft.imports = values[v.OWL + "imports"]


def _read_terms(graphs: list[Json], draft: Draft) -> None:
    parents: dict[str, list[str]] = defaultdict(list)
    edges: dict[str, list[Edge]] = defaultdict(list)
    inverses: dict[str, str] = {}
    for edge in (edge for graph in graphs for edge in _objects(graph, "edges")):
        child, predicate, target = (_text(edge, key) for key in ("sub", "pred", "obj"))
        if predicate in _PARENT_PREDICATES:
            parents[child].append(target)
        elif predicate in _INVERSE_PREDICATES:
            inverses[child] = target
        else:
            edges[child].append(Edge(predicate, target))
    used = {edge.relation for found in edges.values() for edge in found}
    used.update(inverses, inverses.values())
    for node in (node for graph in graphs for node in _objects(graph, "nodes")):
        key = _text(node, "id")
        # Some writers leave the type out. A bare id is then only a mention of an outside term.
        kind = _text(node, "type").upper() or ("CLASS" if _text(node, "lbl") else "")
        if kind not in _NODE_TYPES:
            draft.warn("Nodes of an unknown type were skipped", key)
        known = draft.terms.get(key)
        if key and kind == "CLASS" and not v.is_built_in(key) and not (known and known.label):
            draft.terms[key] = _term(key, node, parents[key], edges[key])
        # Older files give no `propertyType`, so only its use tells a relation from an annotation.
        if key and kind == "PROPERTY" and (key in used or _text(node, "propertyType") == "OBJECT"):
            draft.relations[key] = _relation(key, node, inverses.get(key, ""))


def _relation(key: str, node: Json, inverse: str) -> Relation:
    return Relation(
        id=key,
        label=_text(node, "lbl"),
        iri=v.as_iri(key) if ":" in key else "",
        definition=_text(_object(_object(node, "meta"), "definition"), "val"),
        inverse=inverse,
    )


def _term(key: str, node: Json, parents: list[str], edges: list[Edge]) -> Term:
    meta = _object(node, "meta")
    values = _property_values(meta)
    synonyms = (
        Synonym(text, v.SYNONYM_SCOPES.get(local_name(_text(synonym, "pred")), Scope.RELATED))
        for synonym in _objects(meta, "synonyms")
        if (text := _text(synonym, "val"))
    )
    subsets = [_clean(subset) for subset in _list(meta, "subsets") if isinstance(subset, str)]
    has_iris = "/" in key or key.startswith("urn:")

    def references(*predicates: str) -> tuple[str, ...]:
        found = (value for predicate in predicates for value in values[predicate])
        return tuple(dict.fromkeys(v.as_iri(value) if has_iris else value for value in found))

    return Term(
        id=key,
        label=_text(node, "lbl"),
        iri=v.as_iri(key),
        definition=_text(_object(meta, "definition"), "val"),
        synonyms=tuple(dict.fromkeys(synonyms)),
        parents=tuple(dict.fromkeys(p for p in parents if not v.is_built_in(p))),
        edges=tuple(dict.fromkeys(edges)),
        obsolete=meta.get("deprecated") in (True, "true") or v.OBSOLETE_CLASS in parents,
        replaced_by=references(*v.REPLACED_BY),
        consider=references(v.CONSIDER),
        alt_ids=references(v.ALTERNATIVE_ID),
        attributes=(
            *(("namespace", namespace) for namespace in values[v.NAMESPACE]),
            *(("subset", local_name(subset)) for subset in subsets),
        ),
    )


def _property_values(meta: Json) -> dict[str, list[str]]:
    values = defaultdict(list)
    for entry in _objects(meta, "basicPropertyValues"):
        if isinstance(entry.get("val"), str) and (value := _text(entry, "val")):
            values[_text(entry, "pred")].append(value)
    return values


def _text(owner: Json, key: str) -> str:
    value = owner.get(key)
    if isinstance(value, list | dict):
        raise _ShapeError(f"“{key}” must be text")
    return "" if value is None else _clean(str(value))


def _clean(text: str) -> str:
    return _HALF_A_CHARACTER.sub("\ufffd", text).strip()


def _object(owner: Json, key: str) -> Json:
    value = owner.get(key) or {}
    if not isinstance(value, dict):
        raise _ShapeError(f"“{key}” must be an object")
    return value


def _list(owner: Json, key: str) -> list[Any]:
    values = owner.get(key) or []
    if not isinstance(values, list):
        raise _ShapeError(f"“{key}” must be a list")
    return values


def _objects(owner: Json, key: str) -> list[Json]:
    values = _list(owner, key)
    if not all(isinstance(value, dict) for value in values):
        raise _ShapeError(f"“{key}” must be a list of objects")
    return values
