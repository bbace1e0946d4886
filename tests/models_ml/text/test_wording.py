import pytest

from models_ml.text.clashes import find_clashes
from models_ml.text.normalise import normalise


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Heart-Attack", "heart  attack", True),
        ("Crohn’s", "crohns", True),
        ("Straße", "STRASSE", True),
        ("TNF-α", "tnf alpha", True),
        ("C++", "C#", False),
        ("1.5 mg", "15 mg", False),
        ("-5", "5", False),
        ("age < 5", "age > 5", False),
    ],
)
def test_spelling_is_ignored_but_meaning_is_kept(one, other, same):
    assert (normalise(one) == normalise(other)) == same


@pytest.mark.parametrize(
    ("one", "other", "clashes"),
    [
        ("non-smoker", "smoker", ("negation",)),
        ("high blood sugar", "hypoglycemia", ("opposite",)),
        ("upper left arm", "lower right arm", ("opposite", "side")),
        ("cannot sleep", "difficulty sleeping", ()),
        ("left and right hand", "right hand", ()),
        ("second toe", "toe 2", ()),
        ("x ray", "type 2 ray", ()),
    ],
)
def test_contradictions_are_found_both_ways(one, other, clashes):
    one, other = normalise(one), normalise(other)
    assert find_clashes(one, other) == find_clashes(other, one) == clashes
