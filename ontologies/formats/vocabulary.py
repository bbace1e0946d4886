"""The IRIs by which RDF and OBO Graphs describe terms."""

import re

from ontologies.terms import Scope

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
DC_TERMS = "http://purl.org/dc/terms/"
OBO_STEM = "http://purl.obolibrary.org/obo/"
OBO_ID_SPACE = re.compile(re.escape(OBO_STEM) + r"([A-Za-z][A-Za-z0-9]*)_")

TITLES = (DC_TERMS + "title", "http://purl.org/dc/elements/1.1/title")
DEFINITION = OBO_STEM + "IAO_0000115"
VERSION_INFO = OWL + "versionInfo"
REPLACED_BY = (OBO_STEM + "IAO_0100001", DC_TERMS + "isReplacedBy")
CONSIDER = OBO_IN_OWL + "consider"
ALTERNATIVE_ID = OBO_IN_OWL + "hasAlternativeId"
NAMESPACE = OBO_IN_OWL + "hasOBONamespace"
OBSOLETE_CLASS = OBO_IN_OWL + "ObsoleteClass"
SYNONYM_SCOPES = {
    "hasExactSynonym": Scope.EXACT,
    "hasBroadSynonym": Scope.BROAD,
    "hasNarrowSynonym": Scope.NARROW,
    "hasRelatedSynonym": Scope.RELATED,
}


def is_built_in(iri: str) -> bool:
    """Tell classes such as `owl:Thing`, which are never terms."""
    return iri.startswith((OWL, OBO_IN_OWL, RDF, RDFS, SKOS, SKOS_XL))


def as_iri(reference: str) -> str:
    """Expand a term that an annotation names as `GO:1` or `GO_1`, as OBO ontologies do."""
    if "/" in reference or reference.startswith("urn:"):
        return reference
    return OBO_STEM + reference.replace(":", "_", 1)
