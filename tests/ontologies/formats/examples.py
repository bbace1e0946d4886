"""One made-up vocabulary in each format, and one mapping to it."""

OBO = """format-version: 1.4

[Term]
id: T:1
name: symptôme

[Term]
id: T:2
name: cough
synonym: "hack" EXACT []
is_a: T:1 ! symptôme
"""
OBO_GRAPHS = """{"graphs": [{"nodes": [
  {"id": "http://example.org/1", "type": "CLASS", "lbl": "symptôme"},
  {"id": "http://example.org/2", "type": "CLASS", "lbl": "cough",
   "meta": {"synonyms": [{"pred": "hasExactSynonym", "val": "hack"}]}}],
  "edges": [{"sub": "http://example.org/2", "pred": "is_a", "obj": "http://example.org/1"}]}]}
"""
RDF_XML = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    xmlns:owl="http://www.w3.org/2002/07/owl#"
    xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#"
    xmlns:obo="http://www.geneontology.org/formats/oboInOwl#">
  <owl:Class rdf:about="http://example.org/1"><rdfs:label>symptôme</rdfs:label></owl:Class>
  <owl:Class rdf:about="http://example.org/2">
    <rdfs:label>cough</rdfs:label>
    <rdfs:subClassOf rdf:resource="http://example.org/1"/>
    <obo:hasExactSynonym>hack</obo:hasExactSynonym>
  </owl:Class>
</rdf:RDF>
"""
TURTLE = """@prefix : <http://example.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:1 a skos:Concept; skos:prefLabel "symptôme" .
:2 a skos:Concept; skos:prefLabel "cough"; skos:altLabel "hack"; skos:broader :1 .
"""
TABLE = """id,label,parent,synonyms
01,symptôme,,
1,cough,01,hack
"""
SSSOM = """# curie_map:
#   NO: "http://example.org/mine/"
#   T: http://example.org/
# mapping_set_title: Coughs
# mapping_date: 2024-03-15
subject_id\tsubject_label\tpredicate_id\tobject_id\tmapping_justification\tconfidence
NO:1\tdry, naïve\tskos:broadMatch\tT:2\tsemapv:LexicalMatching\t0.5
"""
