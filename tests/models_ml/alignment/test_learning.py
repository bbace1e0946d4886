"""What decisions and a project's other groups do to a ranking, before any training."""

import pytest

from models_ml.alignment.examples import Example
from models_ml.alignment.likeness import group_vectors, most_alike, usefulness
from ontologies.terms import Term

TERMS = ["cough", "fever", "headache", "cognitive impairment", "brain tumour", "foggy vision"]
FOG = Example(("brain fog",), ("cognitive impairment",))
FRUITS = [
    "apple",
    "banana",
    "cherry",
    "damson",
    "elder",
    "fig",
    "grape",
    "hazel",
    "kiwi",
    "lemon",
    "mango",
    "nectarine",
    "olive",
]
KINDS = ["jam", "juice", "pie", "tea"]
FOODS = [f"{fruit} {kind}" for fruit in FRUITS for kind in KINDS]


def first(ranker, phrase, **options):
    return ranker.rank([[phrase]], **options)[0][0]


def confidence(ranker, phrase, term):
    return next(each.confidence for each in ranker.rank([[phrase]])[0] if each.term_id == term)


def test_a_match_teaches_similar_phrases_and_is_shown_as_the_reason(ranker_of):
    assert first(ranker_of(*TERMS), "bad brain fog").term_id != "cognitive impairment"
    found = first(ranker_of(*TERMS, examples=[FOG]), "bad brain fog")
    assert (found.term_id, found.matched_text) == ("cognitive impairment", "brain fog")
    assert found.matched_scope == "decision"


def test_a_match_leaves_unrelated_phrases_alone(ranker_of):
    before, after = (first(ranker_of(*TERMS, examples=e), "coughing") for e in ([], [FOG]))
    assert (after.term_id, after.confidence) == ("cough", pytest.approx(before.confidence, 0.01))


def test_a_decided_term_is_found_however_far_its_names_are(ranker_of):
    others = [f"brain fog {number}" for number in range(60)]
    ranker = ranker_of(*others, "Q7", examples=[Example(("brain fog",), ("Q7",))])
    assert first(ranker, "brain fog").term_id == "Q7"


def test_a_group_does_not_vouch_for_itself(ranker_of):
    untaught = first(ranker_of(*TERMS), "brain fog")
    assert first(ranker_of(*TERMS, examples=[FOG]), "brain fog", own=[0]) == untaught


@pytest.mark.parametrize(
    "verdict", [{"rejections": ("foggy vision",)}, {"no_term": True}], ids=["reject", "no term"]
)
def test_saying_no_lowers_the_term_for_similar_phrases(ranker_of, verdict):
    taught = ranker_of(*TERMS, examples=[Example(("foggy vision of the future",), **verdict)])
    before, after = (
        confidence(ranker, "a foggy vision of the future", "foggy vision")
        for ranker in (ranker_of(*TERMS), taught)
    )
    assert after < before / 2


def test_decisions_on_terms_outside_the_index_are_ignored(ranker_of):
    ranker = ranker_of(*TERMS, examples=[Example(("cough",), ("gone",), ("also gone",))])
    assert first(ranker, "cough").term_id == "cough"


def test_in_a_vocabulary_a_term_that_another_entry_names_is_unlikely(ranker_of):
    ranker = ranker_of(*FOODS)
    among_entries = ranker.rank([["apple pie crust"], *([food] for food in FOODS)])
    assert among_entries[0][0].confidence < first(ranker, "apple pie crust").confidence / 2
    assert [found[0].term_id for found in among_entries[1:]] == FOODS


def test_among_loose_phrases_a_term_that_others_mean_is_likelier(ranker_of):
    ranker = ranker_of(*FOODS)
    others = [[f"{fruit} pie{end}"] for fruit in FRUITS for end in ("", "s", "!", " ")]
    vague, exact, *_ = ranker.rank([["olive"], ["olive jam"], *others])
    assert (vague[0].term_id, exact[0].term_id) == ("olive pie", "olive jam")
    assert vague[0].confidence > 1.5 * confidence(ranker, "olive", "olive pie")


def test_thirty_phrases_that_leave_two_terms_open_are_no_surer_than_one(ranker_of):
    one, thirty = ranker_of(*FOODS[:2]).rank([["apple"], [f"apple {'!' * n}" for n in range(30)]])
    assert thirty[1].confidence / thirty[0].confidence > 0.5 * one[1].confidence / one[0].confidence


def test_a_definition_is_not_needed_for_any_of_it(ranker_of):
    ranker = ranker_of(Term("T:1", "only"), examples=[Example(("sole",), ("T:1",))])
    assert first(ranker, "sole").confidence > 0.8


def test_the_most_useful_group_teaches_most_and_its_twins_wait(encoder):
    texts = ["dry cough", "dry coughing", "a dry cough", "tax return", "broken leg"]
    vectors = group_vectors(encoder, [[text] for text in texts])
    values = usefulness(list(zip(vectors, [1, 1, 1, 1, 9], [0.5] * 5, strict=True)))
    order = [text for _, text in sorted(zip(values, texts, strict=True), reverse=True)]
    assert (order[0], "cough" in order[1], order[2]) == ("broken leg", True, "tax return")
    assert sorted(most_alike(vectors[:1], dict(enumerate(vectors[1:], 1)), 9)) == [1, 2]
