import uuid

import pytest

from curation.alignment.ranking import ranking_retry
from tests.curation.workshop import run_jobs

SHOWN = [["T:2", 0.91], ["T:3", 0.05]]


def test_a_match_keeps_what_was_shown(shop):
    shop.decide("dry cough", "match", "T:3", kind="close", shown=SHOWN, model_version="v1")
    decision = shop.target.decisions.final().get()
    assert (decision.term_label, decision.kind) == ("wet cough", "close")
    assert (decision.rank, decision.confidence, decision.model_version) == (2, 0.05, "v1")


def test_a_term_found_by_hand_inherits_no_confidence(shop):
    shop.decide("dry cough", "match", "T:2", shown=SHOWN)
    shop.decide("dry cough", "match", "T:1", kind="broad", shown=SHOWN)
    decision = shop.target.decisions.final().get()
    assert (decision.term, decision.rank, decision.confidence) == ("T:1", None, None)


def test_a_group_can_match_several_terms_until_it_has_none(shop):
    shop.decide("hot", "reject", "T:2")
    shop.decide("hot", "match", "T:4")
    shop.decide("hot", "match", "T:5", add=True)
    assert shop.verdicts("hot") == [("match", "T:4"), ("match", "T:5"), ("reject", "T:2")]
    shop.decide("hot", "no_term")
    assert shop.verdicts("hot") == [("no_term", ""), ("reject", "T:2")]


@pytest.mark.parametrize("term", ["T:9", "T:8", "T:404", ""])
def test_an_obsolete_outside_or_unknown_term_is_refused_and_nothing_is_lost(shop, term):
    shop.decide("hot", "match", "T:4")
    assert shop.decide("hot", "match", term).status_code == 422
    assert shop.verdicts("hot") == [("match", "T:4")]


def test_a_decision_does_not_spread_to_the_same_text_in_another_group(shop):
    shop.add_phrases("group,phrase\nears,discharge\neyes,discharge\n")
    for name in ("ears", "eyes"):
        shop.decide(name, "match", "T:0042")
    shop.decide("ears", "match", "T:1")
    assert shop.verdicts("eyes") == [("match", "T:0042")]


def test_the_second_of_two_people_is_refused_and_shown_the_first_decision(shop, teammate):
    seen = teammate.card("hot")["seen"]
    shop.decide("hot", "match", "T:4")
    response = teammate.decide("hot", "no_term", seen=seen)
    assert response.status_code == 409
    assert "owner got there first. Matched “hot” to fever" in response.json()["error"]
    assert shop.verdicts("hot") == [("match", "T:4")]


def test_a_request_that_is_sent_twice_counts_once(shop):
    shop.decide("spots", "no_term")
    again = {"request_id": uuid.uuid4(), "seen": 0}
    assert [shop.decide("hot", "match", "T:4", **again).status_code for _ in "12"] == [200, 200]
    undo = {"request_id": uuid.uuid4()}
    for _ in "12":
        shop.post_json(shop.target_url("undo"), undo)
    assert (shop.verdicts("hot"), shop.verdicts("spots")) == ([], [("no_term", "")])


def test_undo_and_redo_step_through_ones_own_decisions_only(shop, teammate):
    shop.decide("hot", "match", "T:4")
    shop.decide("hot", "match", "T:5")
    teammate.decide("spots", "no_term")
    seen = []
    for step in ("undo", "undo", "undo", "redo", "redo", "redo"):
        answer = shop.post_json(shop.target_url(step))
        seen.append((answer.status_code, [term for _, term in shop.verdicts("hot")]))
    assert seen == [
        (200, ["T:4"]),
        (200, []),
        (422, []),
        (200, ["T:4"]),
        (200, ["T:5"]),
        (422, ["T:5"]),
    ]
    assert shop.verdicts("spots") == [("no_term", "")]


def test_a_rejected_candidate_is_not_proposed_again_after_ranking_anew(shop):
    run_jobs("short")
    assert shop.card("hot")["pane"]["term"] == "T:4"
    shop.decide("hot", "reject", "T:4")
    shop.target.rankings.all().delete()
    ranking_retry(shop.target)
    run_jobs()
    assert shop.card("hot")["pane"]["term"] != "T:4"


def test_filters_and_counts_follow_the_verdicts(shop):
    shop.decide("hot", "match", "T:4")
    shop.decide("spots", "unsure")
    shop.decide("dry cough", "reject", "T:3")
    views = {"undecided": ["dry cough"], "match": ["hot"], "unsure": ["spots"], "no_term": []}
    assert {show: [r["name"] for r in shop.queue(show=show)["rows"]] for show in views} == views
    assert shop.queue()["tally"] == {"match": 1, "no_term": 0, "unsure": 1, "undecided": 1}
