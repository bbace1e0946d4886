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
def test_half_typed_and_misspelt_words_find_the_name(search_of, typed, shown):
    assert search_of(*TERMS)(typed)[0].matched_text == shown


@pytest.mark.parametrize("typed", ["", "  ", "((", "quarterly invoices"])
def test_blank_or_unrelated_text_finds_nothing(search_of, typed):
    assert search_of(*TERMS)(typed) == []


def test_limit_holds(search_of):
    assert len(search_of(*TERMS)("pain", limit=1)) == 1


def test_threads_can_share_a_ranker(search_of):
    search, texts = search_of(*TERMS), ["ab", "pain", "mig", "raised t"] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(search, texts)) == list(map(search, texts))


def test_exact_name_comes_first_and_once(search_of):
    found = search_of(
        "rash of hand", "rashes", Term("T:1", "exanthem", synonyms=(Synonym("Rash"),))
    )
    assert found("rash")[0] == ("T:1", "Rash")
    assert [each.term_id for each in found("rash")].count("T:1") == 1
