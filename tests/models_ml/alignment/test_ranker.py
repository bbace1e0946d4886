import pytest

from models_ml.alignment import features, retrieval
from models_ml.alignment.index import TermIndex
from models_ml.alignment.ranker import Ranker
from ontologies.terms import Ontology, Scope, Synonym, Term

RASHES = [
    f"rash of {side}{part}"
    for side in ("", "left ", "right ")
    for part in ("hand", "arm", "leg", "foot", "ear", "eye", "hip", "knee", "toe", "thumb")
]
AILMENTS = ["cough", "fever", "headache", "back pain", "knee pain", "sore throat", "dizziness"]


def ranked(ranker, *phrases, top=10):
    return ranker.rank([phrases], top=top)[0]


@pytest.mark.parametrize(
    ("term", "scope"),
    [
        (Term("T:1", "Rash", synonyms=(Synonym("rash"),)), "label"),
        (Term("T:1", "exanthem", synonyms=(Synonym("Rash"),)), "exact"),
        (Term("T:1", "code 7", "", "A tax.", (Synonym("Rash", Scope.RELATED),)), "related"),
    ],
)
def test_exact_name_comes_first_and_once(ranker_of, term, scope):
    first, *others = ranked(ranker_of(*RASHES, term), "rash")
    assert (first.term_id, first.matched_text, first.matched_scope) == ("T:1", "Rash", scope)
    assert first.exact and not first.ambiguous
    assert "T:1" not in [each.term_id for each in others]


def test_obsolete_term_is_never_offered(ranker_of):
    ranker = ranker_of(Term("T:1", "wheeze", obsolete=True), Term("T:2", "wheezing"), "cough")
    assert [each.term_id for each in ranked(ranker, "wheeze")] == ["T:2", "cough"]


def test_shared_abbreviation_is_ambiguous(ranker_of):
    labels = ["pulmonary embolism", "pleural effusion"]
    ranker = ranker_of(*(Term(each, each, synonyms=(Synonym("PE"),)) for each in labels), "pelvis")
    found = ranked(ranker, "PE")
    assert {each.label for each in found[:2]} == set(labels)
    assert [each.ambiguous for each in found] == [True, True, False]
    assert found[0].confidence < 0.8


@pytest.mark.parametrize("phrase", ["CKD", "mild CKD"])
def test_an_abbreviation_finds_the_name_that_spells_it_out(ranker_of, phrase):
    name = phrase.replace("CKD", "chronic kidney disease")
    assert ranked(ranker_of(*AILMENTS, "mild CK rise", name), phrase)[0].label == name


def test_brackets_and_signs_tell_names_apart(ranker_of):
    labels = ["deletion (7q)", "deletion (5q)", "HER2+", "HER2-"]
    ranker = ranker_of(*labels)
    for label in labels:
        found = ranked(ranker, label)
        assert [each.label for each in found if each.exact] == [found[0].label] == [label]


@pytest.mark.parametrize(
    ("phrase", "label"), [("cafe au lait", "café au lait"), ("β blocker", "beta blocker")]
)
def test_accents_and_greek_letters_match_exactly(ranker_of, phrase, label):
    first = ranked(ranker_of("alpha blocker", "beta blocker", "café au lait"), phrase)[0]
    assert (first.label, first.matched_text, first.exact) == (label, label, True)


@pytest.mark.parametrize(
    ("phrase", "right", "wrong", "clash"),
    [
        ("no appetite", "loss of appetite", "increased appetite", "negation"),
        ("hypotensive", "hypotension", "hypertension", "opposite"),
        ("left knee ache", "left knee pain", "right knee pain", "side"),
        ("type 2 diabetic", "type 2 diabetes", "type 1 diabetes", "number"),
        ("painful left knee", "knee pain", "painful right knee", "side"),
        ("upper back ache", "back pain", "lower back ache", "opposite"),
        ("grade II sprains", "grade 2 sprain", "grade III sprain", "number"),
        ("unpaid holiday", "holiday without pay", "paid holiday", "negation"),
    ],
)
def test_contradicting_term_loses_and_carries_a_warning(ranker_of, phrase, right, wrong, clash):
    found = ranked(ranker_of(wrong, right), phrase)
    assert [(each.label, each.clashes) for each in found] == [(right, ()), (wrong, (clash,))]


def test_a_third_of_the_phrases_is_enough_for_a_warning_but_a_stray_one_is_not(ranker_of):
    ranker, phrases = ranker_of("right knee pain"), ["knee pain", "sore knee", "left knee ache"]
    assert ranked(ranker, *phrases)[0].clashes == ("side",)
    assert ranked(ranker, *phrases, "knee hurts", "bad knee")[0].clashes == ()


def test_only_the_branch_is_offered_whatever_the_prefix(ranker_of):
    ranker = ranker_of(
        Term("T:1", "symptom"),
        Term("OTHER:2", "dry cough", parents=("T:1",)),
        Term("T:3", "cough"),
        branch="T:1",
    )
    assert [each.term_id for each in ranked(ranker, "cough")] == ["OTHER:2", "T:1"]


def test_three_terms_and_an_empty_group_are_enough(ranker_of):
    ranker = ranker_of("cough", "fever", "rash")
    assert [len(found) for found in ranker.rank([[], ["coughing"], []])] == [0, 3, 0]
    assert ranker.rank([]) == []


@pytest.mark.parametrize("phrase", ["quarterly tax return", "zzqx", "???", "", "咳嗽", "x " * 500])
def test_confidence_is_low_when_no_term_fits(ranker_of, phrase):
    found = ranked(ranker_of(*AILMENTS, "!"), phrase)
    assert len(found) == len(AILMENTS) + 1
    assert 0 < sum(each.confidence for each in found) < 0.25
    assert not any(each.exact for each in found)


def test_confidences_fall_and_leave_room_for_no_term(ranker_of):
    confidences = [each.confidence for each in ranked(ranker_of(*AILMENTS), "fever")]
    assert confidences == sorted(confidences, reverse=True)
    assert 0.9 < confidences[0] <= sum(confidences) < 1


def test_majority_of_a_group_wins_and_voters_are_shown(ranker_of):
    found = ranked(ranker_of(*AILMENTS), "fevers", "coughs", "bad cough", "coughing")
    assert [(each.label, each.voters) for each in found[:2]] == [
        ("cough", (1, 2, 3)),
        ("fever", (0,)),
    ]


def test_result_depends_on_neither_unrelated_groups_nor_batch_size(ranker_of, monkeypatch):
    ranker = ranker_of(*AILMENTS, *RASHES)
    groups = [["dizzy"], ["sore knee", "knee hurts", "bad knee", "knees"], [], ["itchy hand"]]
    together = ranker.rank(groups)
    assert [ranked(ranker, *group) for group in groups] == together
    monkeypatch.setattr(retrieval, "CELLS_PER_BATCH", 100)
    monkeypatch.setattr(features, "PAIRS_PER_BATCH", 3)
    monkeypatch.setattr("models_ml.alignment.ranker.PHRASES_PER_BLOCK", 2)
    assert ranker.rank(groups) == together


def test_top_may_exceed_the_usual_shortlist(ranker_of):
    ranker = ranker_of(*(f"room {number}" for number in range(100)))
    assert len(ranked(ranker, "room", top=70)) == 70


def test_progress_ends_at_the_total(ranker_of):
    reports = []
    ranker_of(*AILMENTS).rank([["a", "b"], ["c"]], progress=lambda *pair: reports.append(pair))
    assert (reports[0], reports[-1]) == ((0, 3), (3, 3))


def test_encoder_finds_a_term_by_its_definition(tmp_path, encoder):
    terms = [Term("T:1", "Q4", definition="A dog."), Term("T:2", "Q5", definition="A ship.")]
    ontology = Ontology({term.id: term for term in terms})
    index = TermIndex.build(tmp_path, ontology, digest="d", branch="")
    ranker = Ranker(index, encoder)
    assert [ranked(ranker, word)[0].term_id for word in ("puppy", "boat")] == ["T:1", "T:2"]
