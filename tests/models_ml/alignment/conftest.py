from functools import partial
from itertools import count

import pytest

from models_ml.alignment.index import TermIndex
from models_ml.alignment.ranker import Ranker
from models_ml.alignment.search import search
from ontologies.terms import Ontology, Term


@pytest.fixture(params=["lexical", "encoder"])
def either_encoder(request):
    """A test that uses this runs with the encoder and without."""
    return request.getfixturevalue("encoder") if request.param == "encoder" else None


@pytest.fixture
def index_of(tmp_path):
    """Make an index from terms or bare labels."""
    digests = map(str, count())

    def make(*entries, branch=""):
        terms = [each if isinstance(each, Term) else Term(each, each) for each in entries]
        ontology = Ontology({term.id: term for term in terms})
        return TermIndex.build(tmp_path, ontology, digest=next(digests), branch=branch)

    return make


@pytest.fixture
def ranker_of(index_of, either_encoder):
    def make(*entries, branch="", **options):
        return Ranker(index_of(*entries, branch=branch), either_encoder, **options)

    return make


@pytest.fixture
def search_of(index_of, either_encoder):
    return lambda *entries, **options: partial(
        search, index_of(*entries, **options), either_encoder
    )
