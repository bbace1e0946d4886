"""From the owner's link to a validated export, on real data, with a crash in between."""

import re

from playwright.sync_api import expect

from tests.browser.driving import create_owner, import_ontology, import_phrases
from tests.prerequisites import shared_file


def chosen_term(page):
    return page.locator(".options:visible [aria-selected=true]").get_attribute("data-term")


def press_and_await_next(page, key):
    heading = page.locator("#card h2")
    before = heading.inner_text()
    page.keyboard.press(key)
    expect(heading).not_to_have_text(before)
    return before.split()[0]


def test_a_curator_goes_from_the_link_to_a_valid_export(browser, server, tmp_path):
    from sssom.parsers import parse_sssom_table, to_mapping_set_document
    from sssom.validators import validate

    phrases = shared_file("bench/suites/patients-groups/phrases.tsv")
    ontology = shared_file("bench/ontologies/hp-2025.obo.gz")
    page = browser.new_page()
    create_owner(page, server)
    import_phrases(page, server, phrases)
    import_ontology(page, ontology, "HP:0000118")
    expect(page.locator("#done")).to_have_text("0 of 289 done")

    expected = set()
    for keys, predicate in [("", "exact"), ("2b", "broad"), ("xc", "close")]:
        page.keyboard.type(keys)
        term = chosen_term(page)
        expected.add((press_and_await_next(page, "Enter"), f"skos:{predicate}Match", term))
    expected.add((press_and_await_next(page, "n"), "skos:exactMatch", "sssom:NoTermFound"))
    press_and_await_next(page, "u")
    mistake = press_and_await_next(page, "Enter")
    expect(page.locator("#done")).to_have_text("5 of 289 done")
    press_and_await_next(page, "z")
    expect(page.locator("#card h2")).to_contain_text(mistake)
    expect(page.locator("#done")).to_have_text("4 of 289 done")

    # The server dies while a job runs. A decision made meanwhile waits, and is saved after all.
    expect(page.locator(".job.running", has_text="Improving candidates")).to_be_visible()
    server.kill()
    term = chosen_term(page)
    page.keyboard.press("Enter")
    expected.add((mistake, "skos:exactMatch", term))
    expect(page.locator("#saving")).to_contain_text("1 not saved yet")
    server.start()
    assert server.owner_link is None
    expect(page.locator("#saving")).to_have_text("Saved")
    page.reload()
    expect(page.locator("#done")).to_have_text("5 of 289 done")
    expect(page.locator(".job.running", has_text=re.compile("terms.*left"))).to_be_visible()
    page.get_by_label("Cancel: Improving candidates").click()
    expect(page.locator("#notice")).to_contain_text("ranked by spelling only")

    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_text("1,427 phrases in 289 groups", exact=True)).to_be_visible()
    page.get_by_role("link", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="SSSOM", exact=True).click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    exported = parse_sssom_table(path)
    assert not any(report.results for report in validate(exported).values())
    assert len(to_mapping_set_document(exported).mapping_set.mappings) == 5
    rows = exported.df[["subject_label", "predicate_id", "object_id"]]
    assert set(rows.itertuples(index=False, name=None)) == expected
    assert "Traceback" not in server.log.read_text()
