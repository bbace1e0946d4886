import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from ontologies.formats.ontology import read_ontology
from tests.browser.driving import import_phrases
from tests.curation.relating import TABLE

EDGES = """
    SELECT head.name, coalesce(type.name, 'is_a'), tail.name FROM concepts_statement AS edge
    JOIN concepts_group AS head ON head.id = head_id
    JOIN concepts_group AS tail ON tail.id = tail_id
    LEFT JOIN relations_relationtype AS type ON type.key = relation WHERE edge.live
"""


def edges_in(ontology):
    label = {key: each.label for key, each in (ontology.terms | ontology.relations).items()}
    return {
        (term.label, label.get(relation, relation), label[target])
        for term in ontology.live
        for relation, target in [*term.edges, *(("is_a", parent) for parent in term.parents)]
    }


def add_example(page, head, tail):
    page.keyboard.press("a")
    for end, name in (("first", head), ("second", tail)):
        page.get_by_role("searchbox", name=f"Find the {end} group").fill(name)
        page.keyboard.press("Enter")
    expect(page.get_by_label("A sentence that says so")).to_be_focused()
    with page.expect_event("load"):
        page.keyboard.press("Enter")
    expect(page.locator("#toasts")).to_contain_text(f"“{head}” part of “{tail}”")


def open_card(page, words):
    page.get_by_label("Filter suggestions by words").fill(words)
    with page.expect_event("load"):
        page.keyboard.press("Enter")
    expect(page.locator(".claim:visible")).to_be_visible(timeout=120_000)


def test_five_examples_lead_to_approved_edges_a_new_model_and_an_export(page, server, tmp_path):
    (tmp_path / "boat.tsv").write_text(TABLE)
    import_phrases(page, server, tmp_path / "boat.tsv")
    page.get_by_role("link", name="Relations", exact=True).click()
    page.get_by_role("link", name="Name a relation type").click()
    page.get_by_label("Name", exact=True).fill("part of")
    with page.expect_event("load"):
        page.keyboard.press("Enter")
    add_example(page, "keel", "hull")
    add_example(page, "bow", "hull")
    page.get_by_role("link", name="Table of examples").click()
    table = "hull, part of, boat\nboat, is a, vessel\ndinghy, is a, baot"
    page.get_by_label("Paste a table").fill(table)
    page.get_by_role("button", name="Add the examples").click()
    expect(page.locator(".problems")).to_contain_text("Line 3 No group is called “baot”")
    expect(page.get_by_label("Paste a table")).to_have_value(table)
    page.get_by_label("Paste a table").fill(table.replace("baot", "boat"))
    page.get_by_role("button", name="Add the examples").click()
    expect(page.locator(".standing")).to_contain_text("from 5 examples", timeout=120_000)

    claim, toasts = page.locator(".claim:visible"), page.locator("#toasts")
    open_card(page, "“stern” part of")
    expect(page.locator(".passage").first).to_contain_text("The rear part of the hull")
    expect(page.locator(".graph .node")).to_contain_text(["stern", "hull", "bow"])
    page.keyboard.press("r")
    expect(claim).to_have_text("hull part of stern")
    page.keyboard.press("2")
    expect(claim).to_have_text("stern is a kind of hull")
    page.keyboard.press("e")
    expect(claim).to_contain_text("part of")
    page.keyboard.press("x")
    expect(toasts).to_contain_text("Rejected that “stern” part of “hull”")
    page.keyboard.press("z")
    expect(claim).to_have_text("stern part of hull")
    page.keyboard.press("Enter")
    expect(toasts).to_contain_text("Accepted that “stern” part of “hull”")
    open_card(page, "“ferry” is a kind of")
    page.keyboard.press("Enter")
    expect(toasts).to_contain_text("Accepted that “ferry” is a kind of “vessel”")

    page.reload()
    expect(page.locator(".standing")).to_contain_text("from 7 examples")
    page.get_by_role("link", name="Learning").click()
    expect(page.locator("#relation-records tbody tr").first).to_contain_text("100%")
    page.get_by_role("link", name="Export").click()
    with page.expect_download() as download:
        page.locator("a[href$='/export/owl/']").click()
    download.value.save_as(tmp_path / "boat.owl")
    with closing(sqlite3.connect(server.home / "termloom.sqlite3")) as database:
        stored = set(database.execute(EDGES))
    assert len(stored) == 7
    assert edges_in(read_ontology(tmp_path / "boat.owl")) == stored
