import random
import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from curation.jobs.models import Job, State
from curation.jobs.running import job_run
from tests.curation.relating import CONCEPTS, EXAMPLES

PARTS = [("stern", "part of", "hull"), ("mast", "part of", "boat"), ("masthead", "part of", "mast")]
FASTENED = [("sail", "mast"), ("rudder", "stern"), ("tiller", "rudder"), ("anchor", "ferry")]


def test_each_verdict_changes_the_edges_and_teaches_the_next_training(boat, script):
    script.edges = [
        ("stern", "part of", "hull"),
        ("canoe", "part of", "boat"),
        ("mast", "part of", "masthead"),
        ("sail", "part of", "mast"),
        ("anchor", "is_a", "ferry"),
        ("tiller", "part of", "rudder"),
    ]
    boat.train()
    before = boat.edges()
    assert boat.judge("stern")["summary"] == "Accepted that “stern” part of “hull”"
    boat.judge("canoe", to=("canoe", "is_a", "boat"))
    boat.judge("masthead", to=("masthead", "part of", "mast"))
    boat.judge("sail", "rejected")
    boat.judge("anchor", "rejected", option="none")
    boat.judge("tiller", "unsure")
    assert set(boat.edges()) - set(before) == {
        ("stern", "part of", "hull"),
        ("canoe", "is a kind of", "boat"),
        ("masthead", "part of", "mast"),
        ("anchor", "is not related to", "ferry"),
    }
    boat.train()
    assert boat.proposed() == []
    assert len(boat.summaries("edge", show="unsure")) == 1
    assert script.said(script.problem.denied) == sorted(script.edges[1:4])
    assert ("anchor", "none", "ferry") in script.said(script.problem.examples)
    learning = boat.text_of("alignment:learning")
    assert "Training 2 Termloom’s own In use 93 75% of 480%" in learning
    assert "Proposed edges 60%" in learning
    assert "no decision left" in boat.post_json(boat.url("review:undo")).json()["error"]


def test_a_rejected_edge_returns_neither_as_its_inverse_nor_after_a_merge_or_rename(boat, script):
    boat.save_type("has part", inverse="part of")
    script.edges = [("sail", "part of", "mast")]
    boat.train()
    boat.judge("sail", "rejected")
    boat.merge("mast", "masthead")
    boat.save_type("within", was="part of", inverse="has part")
    script.edges = [("sail", "within", "masthead"), ("masthead", "has part", "sail")]
    script.edges.append(("sail", "is_a", "masthead"))
    boat.train()
    assert boat.proposed() == ["sail is a kind of masthead"]


def test_a_card_that_comes_to_follow_is_withdrawn_and_returns_after_an_undo(boat, script):
    boat.save_type("part of", was="part of", transitive="on")
    script.edges = [PARTS[0], ("stern", "part of", "boat"), ("ferry", "is_a", "vessel")]
    script.edges.append(("dinghy", "part of", "anchor"))
    boat.train()
    boat.add_edge("vessel", "part of", "anchor")  # A dinghy is a boat, which is a vessel.
    early = boat.open("edge", "boat")
    boat.judge("hull")
    assert boat.proposed() == ["ferry is a kind of vessel"]
    assert "Nothing was changed" in boat.answer(early)["error"]
    boat.add_edge("ferry", "is_a", "boat")
    assert boat.proposed() == []
    boat.reverse()
    boat.step("undo")
    boat.train()
    assert len(boat.proposed()) == 3
    boat.step("redo")
    assert boat.proposed() == ["ferry is a kind of vessel"]


def test_an_improbable_alternative_does_not_turn_a_change_of_type_round(boat, script):
    script.edges = PARTS[:1]
    boat.train()
    listed = re.findall(r'data-value="([^"]*)"[^>]*(?<! hidden)>', boat.open("edge")["html"])
    stern, hull = boat.group("stern").pk, boat.group("hull").pk
    assert listed == [f"{stern} {key} {hull}" for key in (boat.key("part of"), "is_a")]


def test_changing_a_card_into_a_cycle_is_warned_of_and_refused(boat, script):
    script.edges = [("dinghy", "part of", "vessel")]
    boat.train()
    assert "Would close a cycle" in boat.open("edge")["html"]
    refusal = boat.judge("dinghy", to=("vessel", "is_a", "dinghy"))["error"]
    assert "“dinghy” under “boat”" in refusal
    assert "error" in boat.judge("dinghy", to=("keel", "part of", "bow"))
    assert len(boat.proposed()) == 1


def test_bulk_acceptance_skips_what_it_settles_itself_and_never_teaches(boat, script):
    script.edges = [*PARTS, ("ferry", "is_a", "canoe"), ("canoe", "is_a", "ferry")]
    boat.train()
    boat.together("edge", show="sure")
    assert "Accepted 4 suggestions" in boat.last_change.summary
    boat.merge("canoe", "dinghy")
    boat.train()
    assert script.said(script.problem.unread) == sorted([*PARTS, ("ferry", "is_a", "dinghy")])
    assert len(script.problem.examples) == 5
    boat.add_edge(*PARTS[0])
    boat.train()
    assert PARTS[0] in script.said(script.problem.examples)


def test_a_cluster_is_named_filed_under_a_type_or_dismissed_for_good(boat, script):
    script.clusters = [("fastened to", FASTENED), ("holds", [("hull", "stern"), ("boat", "mast")])]
    script.clusters.append(("near", [("bow", "keel"), ("bow", "anchor")]))
    boat.train()
    assert not boat.preview_together("novelty")["rows"]
    boat.answer(boat.open("novelty", "fastened"), name="fixed to", unticked="4")
    assert [(h, t) for h, name, t in boat.edges() if name == "fixed to"] == sorted(FASTENED[:3])
    boat.answer(boat.open("novelty", "holds"), option=f"{boat.key('part of')} turned")
    assert set(PARTS[:2]) < set(boat.edges())
    boat.answer(boat.open("novelty", "near"), "rejected")
    script.clusters = [("by", [("keel", "bow"), ("bow", "anchor"), ("sail", "bow")])]
    boat.train()
    assert boat.summaries("novelty") == []


def test_training_waits_for_use_never_piles_up_and_overwrites_no_verdict(yard, script):
    def active():
        return yard.project.jobs.active().filter(kind="find_relations")

    yard.put_under("canoe", "boat")
    yard.look()
    assert "Learn from my hierarchy" in yard.listed("edge")["end"]
    assert yard.trainings == 0
    script.edges = [*PARTS, ("ferry", "is_a", "vessel")]
    yard.paste(EXAMPLES)
    yard.add_edge("sail", "part of", "boat")
    assert active().get().queue == "long"
    yard.train()
    yard.judge("masthead")
    assert not active()  # One verdict waits for a few more.

    dropped = yard.open("edge", "ferry")
    script.edges.pop()
    script.meanwhile = [
        lambda: yard.judge("stern", "rejected"),
        lambda: yard.remove_edge("bow", "hull"),
    ]
    yard.client.get(yard.url("relations:relations"))
    job_run(active().get().pk)
    assert yard.proposed() == ["mast part of boat"]
    assert (yard.trainings, active().get().state) == (2, State.QUEUED)
    assert "summary" in yard.answer(dropped)  # It was on screen when the model dropped it.
    yard.train()
    assert ("stern", "part of", "hull") in script.said(script.problem.denied)

    script.meanwhile = [
        lambda: yard.client.get(yard.url("relations:relations")),
        lambda: yard.judge("“mast” part of", "unsure"),
    ]
    yard.client.post(yard.url("relations:retrain"))
    yard.train()
    assert yard.trainings == 5  # A visit asks for every verdict, also during a training.
    yard.step("undo")

    script.meanwhile = [lambda: 1 / 0]
    yard.client.post(yard.url("relations:retrain"))
    job_run(active().get().pk)
    assert "Look again" in yard.listed("edge")["end"]
    assert yard.proposed() == ["mast part of boat"]


def test_a_card_shows_its_evidence_as_text_and_costs_the_same_in_a_larger_project(boat, script):
    def queries():
        boat.look()  # This takes the waiting messages.
        with CaptureQueriesContext(connection) as made:
            boat.client.get(boat.url("relations:relations"))
            boat.client.get(boat.url("relations:edges"))
            boat.judge("stern", "unsure")
            boat.step("undo")
        boat.train()
        return len(made)

    script.edges = PARTS
    boat.client.post(boat.url("corpus:add"), {"pasted": "The stern <i>ends</i> the hull."})
    job_run(Job.objects.get(kind="import_documents").pk)
    boat.train()
    card = boat.open("edge", "stern")["html"]
    assert (
        '<b>stern</b> <mark class="shade-4">&lt;i&gt;ends&lt;/i&gt; the</mark> <b>hull</b>' in card
    )
    assert "/corpus/documents/" in card
    assert "<title>keel</title>" in card
    assert "3 Proposed edges" in boat.text_of("workspace:overview")
    assert "Review Relations3" in boat.text_of("workspace:overview")
    few = queries()
    boat.add_phrases("phrase\n" + "".join(f"plank {n}x\n" for n in range(80)))
    boat.paste("".join(f"plank {n}x, part of, hull\n" for n in range(40)))
    script.edges = PARTS + [(f"plank {n}x", "part of", "hull") for n in range(40, 80)]
    boat.train()
    assert queries() == few


def test_undoing_random_relation_work_restores_the_project(boat, script):
    draw, names = random.Random(6), ["part of", "next to", "holds", "has kind"]
    script.edges = [(a, draw.choice([*names, "is_a"]), b) for a, b in pairs(draw, 30)]
    script.clusters = [("fastened to", FASTENED)]
    boat.train()
    start, before = boat.last_change.pk, boat.everything()

    def groups():
        return draw.sample(sorted(boat.grouping()), 2)

    def held():
        return [each.name for each in boat.project.relation_types.filter(live=True).order_by("pk")]

    def save_type():
        extra = draw.choice([{}, {"symmetric": "on"}, {"inverse": draw.choice([*held(), "is_a"])}])
        boat.save_type(draw.choice(names), was=draw.choice([None, *held()]), **extra)

    def add_edge():
        head, tail = groups()
        boat.add_edge(head, draw.choice([*held(), "is_a", "none"]), tail)

    def judge():
        boat.look()
        queue = draw.choice(["edge", "edge", "novelty"])
        if boat.summaries(queue) and (card := boat.open(queue)):
            boat.answer(card, draw.choice(["accepted", "accepted", "rejected", "unsure"]))

    actions = [
        *[save_type, add_edge, judge] * 3,
        lambda: boat.edges() and boat.remove_edge(*draw.choice(boat.edges())[::2]),
        lambda: held() and boat.remove_type(draw.choice(held())),
        lambda: boat.merge(*groups()),
        lambda: boat.together("edge"),
        lambda: boat.reverse(draw.choice(boat.project.changes.filter(pk__gt=start) or [None])),
    ]
    for action in [save_type, add_edge, *draw.choices(actions, k=45)]:
        action()
        assert {end for edge in boat.edges() for end in edge[::2]} <= set(boat.grouping())
    assert boat.project.changes.filter(pk__gt=start).count() > 20
    for change in boat.project.changes.filter(pk__gt=start).standing().order_by("-pk"):
        boat.reverse(change)
    assert boat.everything() == before


def pairs(draw, count):
    return dict.fromkeys(tuple(draw.sample(list(CONCEPTS), 2)) for _ in range(count))


def test_the_real_model_works_by_spelling_when_there_is_no_encoder(yard, monkeypatch, tmp_path):
    monkeypatch.setenv("TERMLOOM_ENCODER", str(tmp_path))
    yard.paste(EXAMPLES)
    yard.train()
    assert "spelling only" in yard.listed("edge")["notice"]
    assert "stern part of hull" in yard.proposed()
    assert "Definition" in yard.open("edge", "“stern” part of")["html"]
