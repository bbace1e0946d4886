import pytest

from models_ml.alignment.index import TermIndex
from ontologies.terms import Ontology, Synonym, Term

# Each term's parents and names. A spoke reflector belongs to two parts, and a bell to none.
FAULTS = {
    "fault": ("", "fault"),
    "wheel": ("fault", "wheel trouble"),
    "tyre": ("wheel", "tyre damage", "rubber damage"),
    "puncture": ("tyre", "puncture", "flat tyre", "air leak"),
    "bald": ("tyre", "bald tread", "worn tread", "smooth tread"),
    "spoke": ("wheel", "broken spoke", "snapped spoke", "bent spoke"),
    "light": ("fault", "lighting trouble"),
    "lamp": ("light", "dim lamp", "dark lamp", "faint lamp"),
    "battery": ("lamp", "empty battery", "drained battery", "dead battery"),
    "reflector": ("wheel light", "lost reflector", "missing reflector"),
    "bell": ("fault", "silent bell", "mute bell", "rusty bell"),
}


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("classic")


@pytest.fixture(scope="session")
def index_of(cache):
    def build(entries, branch=""):
        terms = {
            key: Term(key, label, synonyms=tuple(map(Synonym, more)), parents=tuple(above.split()))
            for key, (above, label, *more) in entries.items()
        }
        return TermIndex.build(cache, Ontology(terms), digest=repr(entries), branch=branch)

    return build


@pytest.fixture(scope="session")
def faults(index_of):
    return index_of(FAULTS, branch="fault")
