"""What the curator has said stays said, whichever way the project changes afterwards."""

from tests.curation.workshop import notices

STERN = ("stern", "part of", "hull")


def test_an_undo_brings_back_the_cards_that_followed_without_a_training(boat, script):
    boat.save_type("part of", was="part of", transitive="on")
    dropped = ("sail", "part of", "mast")
    script.edges = [STERN, ("stern", "part of", "boat"), ("anchor", "part of", "ferry"), dropped]
    boat.train()
    script.edges.remove(dropped)
    boat.client.post(boat.url("relations:retrain"))
    boat.train()
    boat.move(["canoe"], to=boat.group("anchor").pk)
    before = boat.proposed()
    assert before == ["stern part of boat", "stern part of hull"]
    boat.judge("hull")
    assert boat.proposed() == []
    boat.step("undo")
    assert boat.proposed() == before
    boat.add_edge(*STERN)
    boat.remove_edge("stern", "hull")
    assert boat.proposed() == before
    boat.remove_type("part of")
    boat.reverse()
    assert boat.proposed() == before


def test_undoing_a_rejection_lists_no_card_that_has_come_to_follow(boat, script):
    script.edges = [("canoe", "is_a", "vessel")]
    boat.train()
    boat.judge("canoe", "rejected")
    boat.put_under("canoe", "boat")
    boat.step("undo")
    assert boat.proposed() == []


def test_an_edge_rejected_during_a_training_does_not_return_as_its_inverse(boat, script):
    boat.save_type("has part", inverse="part of")
    script.edges = [STERN]
    boat.train()
    script.edges = [("hull", "has part", "stern")]
    script.meanwhile = [lambda: boat.judge("stern", "rejected")]
    boat.client.post(boat.url("relations:retrain"))
    boat.train()
    assert boat.proposed() == []


def test_a_rejection_outlasts_its_type_becoming_the_inverse_of_the_hierarchy(boat, script):
    boat.save_type("includes")
    script.edges = [("ferry", "includes", "canoe")]
    boat.train()
    boat.judge("canoe", "rejected")
    boat.save_type("includes", was="includes", inverse="is_a")
    script.edges = [("canoe", "is_a", "ferry")]
    boat.train()
    assert boat.proposed() == []


def test_merging_the_ends_of_an_answered_edge_teaches_no_rejection(boat, script):
    script.edges = [STERN]
    boat.train()
    boat.judge("stern")
    boat.merge("stern", "hull")
    boat.train()
    assert script.problem.denied == []


def test_a_parent_overrules_not_related_and_no_undo_brings_both_together(boat):
    boat.add_edge("boat", "none", "canoe")
    boat.put_under("canoe", "boat")
    assert [edge for edge in boat.edges() if "canoe" in edge] == [("canoe", "is a kind of", "boat")]
    boat.put_under("canoe", None)
    lifting = boat.last_change
    boat.add_edge("canoe", "none", "boat")
    assert "later changes depend on it" in notices(boat.reverse(lifting))[-1]


def test_not_related_is_no_edge_and_no_type(boat):
    boat.paste("sail, is not related to, keel")
    assert [each.name for each in boat.project.relation_types.all()] == ["part of"]
    assert "built in" in boat.save_type("Not related to").text
    listed = boat.text_of("relations:edges")
    assert "5 edges" in listed
    assert "1 unrelated pair" in listed
    assert "sail is not related to keel" in boat.text_of("relations:edges", type="none")
    assert "not related to" not in boat.text_of("concepts:groups", group=boat.group("sail").pk)
    boat.move(["sail"], to=boat.group("anchor").pk)
    removed = boat.client.post(boat.url("concepts:remove", boat.group("sail").pk), follow=True)
    assert "edge" not in notices(removed)[-1]
    assert len(boat.edges()) == 5


def test_a_table_adds_its_sentence_to_an_edge_and_vouches_for_an_unread_one(boat, script):
    script.edges = [STERN, ("mast", "part of", "boat")]
    boat.train()
    boat.together("edge")
    boat.paste("keel, part of, hull, A keel lies in the hull.\nstern, part of, hull,")
    boat.train()
    assert len(boat.edges()) == 7
    assert script.said(script.problem.unread) == [("mast", "part of", "boat")]
    assert "A keel lies in the hull." in boat.text_of("relations:edges")


def test_a_merge_keeps_the_better_of_two_equal_edges(boat, script):
    script.edges = [STERN]
    boat.train()
    boat.together("edge")
    boat.add_edge("bow", "part of", "hull", "The bow leads the hull.")
    boat.merge("bow", "stern")
    boat.train()
    assert boat.edges().count(STERN) == 1
    assert script.problem.unread == []
    assert "The bow leads the hull." in boat.text_of("relations:edges")


def test_a_short_row_gives_its_group_no_definition(yard):
    yard.add_phrases("label,definition\noar,A pole with a blade.\nrowlock\n")
    assert [yard.group(name).definition for name in ("oar", "rowlock")] == [
        "A pole with a blade.",
        "",
    ]
