"""text2term's TF-IDF mapper, reading the ontology from its own cache.

Usage: text2term_tfidf.py cache NAMES.json
       text2term_tfidf.py map PHRASES.json OUTPUT.csv
"""

import json
import sys
from pathlib import Path
from xml.sax.saxutils import escape

import text2term

HEADER = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:owl="http://www.w3.org/2002/07/owl#"
  xmlns:obo="http://www.geneontology.org/formats/oboInOwl#">
<owl:Ontology rdf:about="http://purl.obolibrary.org/obo/branch.owl"/>
<owl:AnnotationProperty rdf:about="http://www.geneontology.org/formats/oboInOwl#hasExactSynonym"/>
"""


def cache(names_file: Path) -> None:
    """It reads only OWL and cannot narrow to a branch, so give it just the branch's names."""
    names: dict[str, list[str]] = {}
    for term_id, name in json.loads(names_file.read_bytes()):
        names.setdefault(term_id, []).append(escape(name))
    owl = Path("branch.owl").resolve()
    with owl.open("w", encoding="utf-8") as file:
        file.write(HEADER)
        for term_id, (label, *synonyms) in names.items():
            stem = "" if "://" in term_id else "http://purl.obolibrary.org/obo/"
            iri = stem + term_id.replace(":", "_") if stem else term_id
            file.write(f'<owl:Class rdf:about="{escape(iri)}"><rdfs:label>{label}</rdfs:label>')
            file.writelines(f"<obo:hasExactSynonym>{s}</obo:hasExactSynonym>" for s in synonyms)
            file.write("</owl:Class>\n")
        file.write("</rdf:RDF>\n")
    text2term.cache_ontology(str(owl), "branch")


def map_phrases(phrases_file: Path, output: Path) -> None:
    phrases = json.loads(phrases_file.read_bytes())
    text2term.map_terms(phrases, "branch", use_cache=True, max_mappings=10).to_csv(output)


if __name__ == "__main__":
    steps = {"cache": cache, "map": map_phrases}
    steps[sys.argv[1]](*map(Path, sys.argv[2:]))
