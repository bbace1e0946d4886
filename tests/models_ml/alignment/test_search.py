from concurrent.futures import ThreadPoolExecutor

import pytest

from ontologies.terms import Synonym, Term

TERMS = [
    "abdominal pain",
    "abnormal gait",
    "back pain",
    "migraine",
    Term("T:1", "pyrexia", synonyms=(Synonym("raised temperature"),)),
]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("abd", "abdominal pain"),
        ("pa abd", "abdominal pain"),
        ("M", "migraine"),
        ("migrane", "migraine"),
        ("temp", "raised temperature"),
    ],
)
def test_half_typed_and_misspelt_words_find_the_name(ranker_of, typed, shown):
    assert ranker_of(*TERMS).search(typed)[0].matched_text == shown


@pytest.mark.parametrize("typed", ["", "  ", "((", "quarterly invoices"])
def test_blank_or_unrelated_text_finds_nothing(ranker_of, typed):
    assert ranker_of(*TERMS).search(typed) == []


def test_limit_holds(ranker_of):
    assert len(ranker_of(*TERMS).search("pain", limit=1)) == 1


def test_threads_can_share_a_ranker(ranker_of):
    search, texts = ranker_of(*TERMS).search, ["ab", "pain", "mig", "raised t"] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(search, texts)) == list(map(search, texts))
