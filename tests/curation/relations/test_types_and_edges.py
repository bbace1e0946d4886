from django.core.files.uploadedfile import SimpleUploadedFile

from curation.concepts.models import Statement
from curation.projects.models import User
from curation.projects.services import project_create
from tests.curation.conftest import signed_in
from tests.curation.relating import Relater
from tests.curation.workshop import notices

RIGGING = """format-version: 1.4
ontology: rig

[Term]
id: R:1
name: rig
def: "What carries the sails." []

[Term]
id: R:2
name: spar
is_a: R:1
relationship: part_of R:1

[Typedef]
id: part_of
name: part_of
def: "Lies within." []
is_transitive: true
inverse_of: has_part

[Typedef]
id: has_part
name: has part
"""


def test_a_type_keeps_its_edges_when_renamed_and_takes_them_along_when_removed(boat):
    key = boat.type("part of").key
    boat.save_type("within", was="part of", definition="<i>In it</i>", transitive="on")
    assert ("keel", "within", "hull") in boat.edges()
    assert "<i>In it</i>" in boat.text_of("relations:types")
    assert "and its 3 edges" in notices(boat.remove_type("within"))[-1]
    removal = boat.last_change
    assert len(boat.edges()) == 2
    boat.save_type("Within")
    assert boat.type("Within").key != key
    assert "later changes depend on it" in notices(boat.reverse(removal))[-1]
    boat.reverse()
    boat.reverse(removal)
    assert len(boat.edges()) == 5


def test_a_refused_type_says_why_and_keeps_what_was_typed(boat):
    seen = boat.last_change.pk
    boat.save_type("has part", inverse="part of")
    assert boat.type("part of").inverse.name == "has part"
    before = boat.everything()
    for fields, fault in [
        ({"name": "Part_of"}, "already a relation type called “part of”"),
        ({"name": "subclass of"}, "built in"),
        ({"name": " "}, "required"),
        ({"name": "near", "symmetric": "on", "inverse": "is_a"}, "its own inverse"),
        ({"name": "holds", "inverse": "part of"}, "has another inverse"),
        ({"name": "in", "was": "part of", "seen": seen}, "changed meanwhile"),
    ]:
        page = boat.save_type(definition="A long thought.", **fields).text
        assert fault in page
        assert "A long thought." in page
    assert boat.everything() == before


def test_a_cycle_is_refused_by_name_also_through_an_inverse_of_the_hierarchy(boat):
    loop = "“vessel” under “dinghy” under “boat” under “vessel”"
    assert "cannot lie under itself" in boat.add_edge("vessel", "is_a", "dinghy")["error"]
    assert loop in boat.paste("vessel, is a, dinghy").text
    boat.save_type("includes")
    boat.add_edge("dinghy", "includes", "vessel")
    assert (
        "“dinghy” under “boat”" in boat.save_type("includes", was="includes", inverse="is_a").text
    )
    boat.remove_edge("dinghy", "vessel")
    boat.add_edge("boat", "includes", "canoe")
    boat.save_type("includes", was="includes", inverse="is_a")
    assert "“vessel” under “dinghy”" in boat.add_edge("dinghy", "includes", "vessel")["error"]
    boat.add_edge("vessel", "includes", "ferry")
    assert {("canoe", "boat"), ("ferry", "vessel")} < set(boat.links())
    boat.save_type("includes", was="includes")
    freed = boat.last_change
    boat.add_edge("dinghy", "includes", "vessel")
    assert "later changes depend on it" in notices(boat.reverse(freed))[-1]


def test_edges_are_added_once_listed_found_and_shown_with_their_group(boat):
    boat.save_type("next to", symmetric="on")
    boat.add_edge("keel", "next to", "stern", "<b>Keel</b> meets stern.")
    assert "already" in boat.add_edge("stern", "next to", "keel")["error"]
    assert "two different groups" in boat.add_edge("keel", "next to", "keel")["error"]
    assert "Remove it first" in boat.add_edge("stern", "none", "keel")["error"]
    found = boat.text_of("relations:edges", q="stern")
    assert "1 edge " in found
    assert "<b>Keel</b> meets stern." in found
    assert "3 edges" in boat.text_of("relations:edges", type=boat.key("part of"))
    shown = boat.text_of("concepts:groups", group=boat.group("hull").pk)
    assert "part of boat keel part of this" in shown
    boat.add_edge("sail", "none", "mast")
    boat.add_edge("mast", "next to", "sail")
    assert [edge for edge in boat.edges() if "sail" in edge] == [("mast", "next to", "sail")]

    stranger = User.objects.create_user("stranger")
    other = Relater(signed_in(stranger), project_create(owner=stranger, name="Elsewhere"))
    fields = {"head": boat.group("bow").pk, "relation": "is_a", "tail": boat.group("keel").pk}
    for url in (
        other.url("relations:add_edge"),
        other.url("relations:remove_edge", Statement.objects.first().pk),
        other.url("relations:remove_type", boat.type("next to").pk),
        boat.url("relations:add_edge"),
    ):
        assert other.client.post(url, fields).status_code == 404


def test_a_table_reports_unknown_concepts_by_line_and_loses_nothing(yard):
    table = "head,relation,tail\nKeel,part_of,hull\n\nkeeel,part of,boat\nbow,Part of,hull\n"
    pasted = yard.paste(table)
    assert "<b>Line 4</b> No group is called “keeel”. Did you mean “keel”?" in pasted.text
    assert table in pasted.text
    file = SimpleUploadedFile("examples.csv", table.encode())
    uploaded = yard.client.post(yard.url("relations:examples"), {"file": file}).context
    assert uploaded["text"].splitlines()[3] == "keeel\tpart of\tboat\t"
    assert "Line 1 says that" in yard.paste("bow, none, keel\nkeel, near, bow").text
    assert yard.paste("one column").context["error"]
    assert not yard.edges()
    yard.paste(uploaded["text"], anyway="")
    assert yard.edges() == [("bow", "part of", "hull"), ("keel", "part of", "hull")]
    assert "all of these already" in yard.paste("bow,part of,hull").text


def test_types_are_borrowed_with_their_properties_and_suggest_their_ontology(yard, script):
    yard.add_ontology(RIGGING, branch="", name="rig.obo")
    yard.add_ontology(branch="")
    rig = yard.target.release
    yard.client.post(yard.url("relations:borrow", rig.pk), {"relation": ["part_of", "has_part"]})
    part = yard.type("part of")
    assert (part.definition, part.transitive, part.inverse.name) == (
        "Lies within.",
        True,
        "has part",
    )
    assert part.iri_in(yard.project) == rig.relation_values["part_of"].iri
    yard.add_edge("keel", "part of", "hull")
    yard.decide("mast", "match", "R:2", kind="exact")
    yard.decide("boat", "match", "R:1", kind="exact")
    boat = yard.group("boat")
    yard.client.post(yard.url("concepts:edit", boat.pk), {"name": "boat", "seen": boat.revision})
    yard.look()
    assert set(script.problem.source.terms) == {"R:1", "R:2"}
    assert script.said(script.problem.hints) == [
        ("mast", "is_a", "boat"),
        ("mast", "part_of", "boat"),
    ]
    assert script.problem.concepts[1].definition == "What carries the sails."
    assert "left out: it did not help" in yard.text_of("relations:status")

    yard.client.post(yard.url("relations:setup"), {"source": "none", "method": "bolt-k"})
    assert yard.project.jobs.active().get(kind="find_relations").queue == "training"
    yard.train()
    assert (script.problem.source, script.method) == (None, "bolt-k")


def test_merging_splitting_and_removing_groups_leave_no_loose_edge(boat):
    boat.paste("mast, part of, hull\nkeel, part of, mast\nmast, part of, boat\nsail, on, mast")
    before = boat.edges()
    preview = boat.client.get(boat.merge_url("mast", "hull")).text
    assert "“sail” on “mast” carries over to “hull”" in preview
    assert "“keel” part of “mast” stays: both have it" in preview
    assert "“mast” part of “hull” is dropped" in preview
    boat.merge("mast", "hull")
    assert boat.edges() == sorted({e for e in before if "mast" not in e} | {("sail", "on", "hull")})
    after = boat.edges()
    assert "the edges stay with “hull”" in notices(boat.split("hull", ["mast"], "spar"))[-1]
    boat.move(["sail"], to=boat.group("anchor").pk)
    assert boat.edges() == after
    removed = boat.client.post(boat.url("concepts:remove", boat.group("sail").pk), follow=True)
    assert "and its 1 edge" in notices(removed)[-1]
    assert ("sail", "on", "hull") not in boat.edges()
    removal = boat.last_change
    boat.remove_type("on")
    assert "later changes depend on it" in notices(boat.reverse(removal))[-1]
