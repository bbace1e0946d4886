from curation.concepts.models import Phrase
from curation.projects.models import Project
from tests.curation.workshop import Workshop, run_jobs


def test_the_demo_opens_with_one_click_and_says_that_it_is_made_up(empty):
    page = empty.client.post("/demo/", follow=True)
    assert "are made up" in page.text
    empty.client.post("/demo/")
    run_jobs("short")
    demo = Workshop(empty.client, Project.objects.get(is_demo=True))
    assert "Puncture" in demo.card("Flat tyre")["pane"]["html"]
    assert "leads to" in demo.client.get(demo.url("relations:edges")).text
    assert demo.project.documents.count() > 1


def test_the_overview_counts_groups_and_mentions(shop):
    shop.decide("dry cough", "match", "T:2")
    page = shop.client.get(shop.url("workspace:overview")).text
    assert "1 of 3 groups done" in page
    assert "7 of 12 mentions done" in page


def test_the_palette_finds_groups_phrases_and_terms(shop):
    found = shop.client.get(shop.url("workspace:find"), {"q": "cough"}).context
    assert [group.name for group in found["groups"]] == ["dry cough"]
    assert len(found["phrases"]) == 2
    assert found["terms"][0][1].term.key == "T:2"


def test_only_the_owner_deletes_a_project_and_only_by_its_name(shop, teammate):
    shop.decide("hot", "match", "T:4")
    shop.reverse()
    url = shop.url("workspace:delete")
    assert teammate.client.post(url, {"name": "Ward notes"}).status_code == 403
    shop.client.post(url, {"name": "ward"})
    assert Project.objects.exists()
    shop.client.post(url, {"name": "Ward notes"})
    assert not Project.objects.exists()
    assert not Phrase.objects.exists()
