import os
import time

import pytest

from curation.projects.models import Role
from tests.curation.catalogue.hosts import REGISTRY, reply


def age_the_copy(settings, hours):
    [path] = (settings.CACHE_FOLDER / "catalogue").iterdir()
    os.utime(path, (time.time() - hours * 3600,) * 2)
    return path


def test_it_shows_the_licence_and_downloads_no_ontology(shopper, registry):
    page = shopper.open().text
    assert 'href="https://licences.test/by"' in page
    assert "CC BY 4.0" in page
    assert registry.paths == [REGISTRY]


def test_searching_is_local_and_puts_the_best_first(shopper, registry):
    registry.publish(
        registry.record("old", "Ancient bones", activity_status="inactive"),
        registry.record("an", "Anatomy", description="Bones and muscles", domain="health"),
        registry.record("sk", "Skeleton bones"),
        registry.record("bones", "Zoo remains"),
        registry.record("gone", "Lost bones", is_obsolete=True),
    )
    assert shopper.found("BONES") == ["bones", "sk", "an", "old"]
    assert shopper.found("health muscle") == ["an"]
    assert "Inactive" in shopper.open(q="ancient").text
    assert "No ontology matches" in shopper.open(q="lost").text
    [(path, headers)] = registry.requests
    assert "bones" not in f"{path}{headers}".lower()


def test_a_long_list_has_pages(shopper, registry):
    registry.publish(*(registry.record(f"o{i}", f"Ontology {i:02}") for i in range(30)))
    assert len(shopper.found()) == 25
    assert "Ontology 29" in shopper.open(page=2).text


def test_opening_renews_a_day_old_list_but_typing_does_not(shopper, registry, settings):
    shopper.open()
    registry.publish(registry.record("new", "Newer"))
    age_the_copy(settings, 23)
    assert shopper.found() == ["t"]
    age_the_copy(settings, 25)
    typed = shopper.client.get(shopper.url("catalogue:catalogue"), headers={"HX-Request": "true"})
    assert "Tiny symptoms" in typed.text
    assert shopper.found() == ["new"]


def test_an_old_list_serves_while_the_registry_is_broken(shopper, registry, settings):
    shopper.open()
    age_the_copy(settings, 25)
    registry.pages[REGISTRY] = reply("<html>Back soon</html>")
    assert "could not be renewed" in shopper.open().text
    assert shopper.found() == ["t"]


def test_a_damaged_copy_is_fetched_again(shopper, settings):
    shopper.open()
    age_the_copy(settings, 1).write_text("{")
    assert shopper.found() == ["t"]


@pytest.mark.parametrize(
    "content",
    ["", "<html>", "[]", '{"ontologies": [3, {"id": 4}]}', b"\xff\xfe\0", "[" * 9999],
    ids=range(6),
)
def test_a_malformed_registry_is_named(shopper, registry, content):
    registry.pages[REGISTRY] = reply(content)
    assert "is not a list of ontologies" in shopper.open().text


def test_an_unreachable_registry_is_named(shopper, registry, network, settings):
    registry.pages[REGISTRY] = reply("", 503)
    assert "error 503 (Service Unavailable)" in shopper.open().text
    network.ports.clear()
    assert "127.0.0.1 could not be reached" in shopper.open().text
    settings.CATALOGUE_URL = "registry.json"
    assert "not a web address" in shopper.open().text


def test_odd_records_stay_text_and_spoil_no_others(shopper, registry):
    licence = {"label": "<i>Free</i>", "url": "javascript:alert(1)"}
    registry.publish(
        registry.record("a", "<script>x</script>\ud800", description="<b>b</b>", license=licence),
        {"id": "b", "title": 7, "license": "CC0", "products": [None, {"id": []}], "domain": {}},
        registry.record("../c", "A path"),
    )
    page = shopper.open().text
    assert shopper.found() == ["a", "b"]
    assert "&lt;script&gt;x" in page and "&lt;i&gt;Free" in page and "&lt;b&gt;b" in page
    assert "javascript:" not in page
    assert "not stated" in page and "No file that Termloom reads" in page


def test_a_viewer_is_offered_no_install(shopper):
    assert 'name="ontology"' in shopper.open().text
    shopper.project.memberships.update(role=Role.VIEWER)
    assert 'name="ontology"' not in shopper.open().text
