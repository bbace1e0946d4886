"""Time the OWL and SKOS writers on 10,000 made-up groups with 100,000 phrases and 20,000 links."""

import random
import time

from ontologies.formats.rdf_writers import write_owl, write_skos
from ontologies.formats.syntax import Syntax
from ontologies.publication import Publication
from ontologies.terms import Edge, Ontology, Relation, Synonym, Term

GROUPS, PHRASES_EACH = 10_000, 10
STEM = "urn:termloom:made-up:"


def made_up() -> Publication:
    chance, causes = random.Random(0), Relation(f"{STEM}relation:causes", "causes")
    iris = [f"{STEM}group:{number:07}" for number in range(GROUPS)]
    terms = {
        iri: Term(
            id=iri,
            label=f"group {number}",
            definition="A thing that is defined in a sentence of about the usual length.",
            synonyms=tuple(Synonym(f"phrase {chance.random()}") for _ in range(PHRASES_EACH)),
            parents=(iris[chance.randrange(number)],) if number else (),
            edges=(Edge(causes.id, chance.choice(iris)),),
        )
        for number, iri in enumerate(iris)
    }
    return Publication(Ontology(terms, iri=f"{STEM}ontology", relations={causes.id: causes}))


if __name__ == "__main__":
    publication = made_up()
    for write in (write_owl, write_skos):
        for syntax in (Syntax.XML, Syntax.TURTLE):
            start = time.process_time()
            size = len(write(publication, syntax))
            seconds = time.process_time() - start
            print(f"{write.__name__}\t{syntax}\t{seconds:.1f} s\t{size / 1e6:.0f} MB")
