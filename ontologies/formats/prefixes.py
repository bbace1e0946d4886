"""Shorten IRIs to CURIEs and back, without changing a character of them."""

import re
from collections.abc import Mapping

from ontologies.formats import vocabulary as v

BUILT_IN = {
    "owl": v.OWL,
    "rdf": v.RDF,
    "rdfs": v.RDFS,
    "skos": v.SKOS,
    "semapv": "https://w3id.org/semapv/vocab/",
    "sssom": "https://w3id.org/sssom/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "linkml": "https://w3id.org/linkml/",
}
_PREFIX = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)
# What every validator takes after the colon. The rest of an IRI goes into the prefix's stem.
_LOCAL_PART = re.compile(r"(?:[\w.~()+,;=@!$&'*-]|%[0-9A-Fa-f]{2})*\Z", re.ASCII)
_USUAL_NAMES = (
    (re.compile(r"urn:termloom:ontology:[^:]+:\Z"), "TERM"),
    (re.compile(r"urn:termloom:[^:]+:group:\Z"), "GROUP"),
)
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]+")


class Shortener:
    """Prefers the declared prefixes, and makes one up for an IRI that has none."""

    def __init__(self, declared: Mapping[str, str]) -> None:
        self.used: dict[str, str] = {}  # Prefix to stem.
        self._stems = dict(BUILT_IN)
        self._names = {stem: prefix for prefix, stem in BUILT_IN.items()}
        for prefix, stem in declared.items():
            if _PREFIX.fullmatch(prefix) and prefix not in self._stems and stem not in self._names:
                self._stems[prefix], self._names[stem] = stem, prefix
        self._declared = sorted(self._names, key=len, reverse=True)

    def shorten(self, iri: str) -> str:
        stem = self._stem(iri)
        prefix = self._names.get(stem) or self._invent(stem)
        self.used[prefix] = stem
        return f"{prefix}:{iri.removeprefix(stem)}"

    def _stem(self, iri: str) -> str:
        local = _LOCAL_PART.search(iri)
        shortest = iri[: local.start()] if local else iri
        obo = v.OBO_ID_SPACE.match(iri)
        candidates = (*(s for s in self._declared if iri.startswith(s)), obo[0] if obo else "")
        return max(*candidates, shortest, key=len)

    def _invent(self, stem: str) -> str:
        usual = (name for pattern, name in _USUAL_NAMES if pattern.match(stem))
        obo = v.OBO_ID_SPACE.fullmatch(stem)
        prefix = name = obo[1] if obo else next(usual, "") or ["ns", *_WORD.findall(stem)][-1]
        number = 1
        while prefix in self._stems:
            number += 1
            prefix = f"{name}{number}"
        self._stems[prefix], self._names[stem] = stem, prefix
        return prefix


def expand(curie: str, prefixes: Mapping[str, str]) -> str:
    """Return the IRI, or "" when the prefix is unknown. An IRI stays as it is."""
    prefix, colon, local = curie.partition(":")
    if colon and (stem := BUILT_IN.get(prefix) or prefixes.get(prefix)):
        return stem + local
    return curie if local.startswith("//") or (prefix == "urn" and local) else ""
