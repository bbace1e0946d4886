import pytest

from models_ml.alignment.examples import Example
from models_ml.alignment.levels import descend
from ontologies.errors import InputError
from ontologies.terms import Term

PARENTS = {
    "thing": (),
    "animal": ("thing",),
    "food": ("thing",),
    "bird": ("animal",),
    "poultry": ("food",),
    "chicken": ("bird", "poultry"),
    "barn owl": ("bird",),
    "snowy owl": ("bird",),
}
TERMS = [Term(label, label, parents=parents) for label, parents in PARENTS.items()]


def labels(candidates):
    return [each.label for each in candidates]


def test_a_term_counts_for_each_of_its_ancestors_at_the_level(ranker_of):
    (found,) = ranker_of(*TERMS, branch="thing", level=2).rank([["chicken"]])
    assert sorted(labels(found)) == ["bird", "poultry"]
    assert all(each.confidence > 0.9 and each.via == "chicken" for each in found)


def test_without_a_branch_the_top_terms_are_level_one(ranker_of):
    assert labels(ranker_of(*TERMS, level=1).rank([["chicken"]])[0]) == ["thing"]


def test_doubt_between_siblings_is_no_doubt_about_their_parent(ranker_of):
    exactly, broadly = (
        ranker_of(*TERMS, branch="thing", level=level).rank([["owl"]])[0][0] for level in (None, 2)
    )
    assert broadly.label == "bird"
    assert broadly.confidence > 1.2 * exactly.confidence


def test_a_level_is_answered_even_when_every_near_term_lies_above_it(ranker_of):
    rooms = [Term(f"room {number}", f"room {number}", parents=("thing",)) for number in range(60)]
    (found,) = ranker_of(*TERMS, *rooms, branch="thing", level=3).rank([["room"]])
    assert found and set(labels(found)) <= {"chicken", "barn owl", "snowy owl"}
    assert found[0].confidence < 0.3


def test_rejecting_a_term_at_a_level_lowers_everything_under_it(ranker_of):
    before, after = (
        ranker_of(*TERMS, branch="thing", level=2, examples=examples).rank([["big barn owl"]])[0][0]
        for examples in ([], [Example(("a big barn owl",), rejections=("bird",))])
    )
    assert after.confidence < 0.8 * before.confidence


def test_a_level_that_does_not_exist_is_refused(ranker_of):
    with pytest.raises(InputError, match=r"no level 9.*from 0 to 3"):
        ranker_of(*TERMS, branch="thing", level=9)


def test_descent_stops_at_the_first_level_that_misses_its_threshold(ranker_of):
    ranker = ranker_of(*TERMS, branch="thing")
    (found,) = ranker.rank([["owl"]])
    path, choices = descend(ranker.index, found, [0.5, 0.5, 0.95])
    assert (labels(path), sorted(labels(choices[:2]))) == (
        ["animal", "bird"],
        ["barn owl", "snowy owl"],
    )
    assert descend(ranker.index, found, [1]).path == []
    path, choices = descend(ranker.index, found, [0.5], chosen=["food"])
    assert (labels(path), labels(choices)) == (["food"], ["poultry"])


def test_descent_ends_in_a_cycle(ranker_of):
    ranker = ranker_of("a", Term("b", "b", parents=("a", "c")), Term("c", "cc", parents=("b",)))
    path, choices = descend(ranker.index, ranker.rank([["cc"]])[0], [0.1])
    assert (labels(path), choices) == (["a", "b", "cc"], [])
