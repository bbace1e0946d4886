from itertools import count

import pytest

from models_ml.alignment.index import TermIndex
from models_ml.alignment.ranker import Ranker
from ontologies.terms import Ontology, Term


@pytest.fixture(params=["lexical", "encoder"])
def ranker_of(request, tmp_path):
    """Make a ranker from terms or bare labels. A test that uses it runs in both modes."""
    encoder = request.getfixturevalue("encoder") if request.param == "encoder" else None
    digests = map(str, count())

    def make(*entries, branch=""):
        terms = [each if isinstance(each, Term) else Term(each, each) for each in entries]
        ontology = Ontology({term.id: term for term in terms})
        index = TermIndex.build(tmp_path, ontology, digest=next(digests), branch=branch)
        return Ranker(index, encoder)

    return make
