import pytest

from models_ml.relations.entailment import Entailments
from models_ml.relations.names import relation_key
from models_ml.relations.values import Edge, RelationType

TYPES = [
    RelationType("in", transitive=True, inverse="holds"),
    RelationType("holds"),
    RelationType("eats"),
    RelationType("meets", symmetric=True),
    RelationType("has_kind", inverse="is_a"),
]


def edge(text):
    return Edge(*text.split())


@pytest.mark.parametrize(
    ("stated", "asked", "follows"),
    [
        ("a is_a b, b is_a c", "a is_a c", True),
        ("a is_a b, b eats c, c is_a d", "a eats d", True),
        ("a is_a b, a eats c", "b eats c", False),
        ("a eats c, d is_a c", "a eats d", False),
        ("a eats b, b eats c", "a eats c", False),
        ("a in b, b is_a c, c in d", "a in d", True),
        ("a in b, c holds b", "c holds a", True),
        ("a meets b", "b meets a", True),
        ("a eats b", "b eats a", False),
        ("a is_a b", "a eats b", False),
        ("a in b, b in a", "a in c", False),
    ],
)
def test_what_follows(stated, asked, follows):
    assert Entailments(TYPES, map(edge, stated.split(", "))).follows(edge(asked)) is follows


def test_a_cycle_is_seen_under_the_inverse_name_too():
    holding = Entailments(TYPES, [edge("a is_a b"), edge("c has_kind b")])
    closing = [
        each
        for each in ("c is_a a", "a has_kind c", "a is_a c", "c eats a")
        if holding.closes_cycle(edge(each))
    ]
    assert closing == ["c is_a a", "a has_kind c"]


def test_spellings_of_a_name_share_a_key():
    assert {relation_key(each) for each in ("partOf", "Part of", "is_part-of")} == {"part_of"}
    assert {relation_key(each) for each in ("is a", "rdfs:subClassOf", "IS_A")} == {"is_a"}
    assert {relation_key(each) for each in ("None", "is not related to")} == {"none"}
