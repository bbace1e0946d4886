from playwright.sync_api import expect

from curation.workspace.demo import VOCABULARY
from ontologies.formats.ontology import read_ontology


def test_a_decision_reaches_a_similar_group_without_reloading(page, start):
    start("phrase,count\nthe gremlins,9\nflat tyre,5\nmore gremlins,1\n")
    expect(page.locator("#card h2")).to_have_text("the gremlins")
    before = page.locator(".list-row").last.inner_text()
    page.keyboard.type("/torn saddle\n")
    expect(page.locator(".list-row").last).not_to_have_text(before, use_inner_text=True)
    page.locator(".list-row").last.click()
    expect(page.locator("#card h2")).to_have_text("more gremlins")
    # A card that was fetched before the news offers it.
    news = page.locator("#renew:visible, #candidates .option:has-text('chosen earlier for')")
    expect(news.first).to_be_visible()
    page.keyboard.press("g")
    expect(page.locator("#candidates .option").first).to_contain_text("chosen earlier for")


def test_bulk_accept_goes_through_a_sample_and_one_key_undoes_it(page, start):
    start("phrase\n" + "\n".join(term.label for term in read_ontology(VOCABULARY).live[:16]))
    page.get_by_role("link", name="Accept 16 sure matches").click()
    page.get_by_role("button", name="Check a sample of 6").click()
    for done in range(6):
        expect(page.locator("#done")).to_have_text(f"{done} of 16 done")
        expect(page.locator("#candidates .option").first).to_be_visible()
        page.keyboard.press("Enter")
        expect(page.locator("#saving")).to_have_text("Saved")
    page.get_by_role("link", name="See the result").click()
    expect(page.get_by_text("6 right, 0 wrong")).to_be_visible()
    page.get_by_role("button", name="Accept 10 matches unread").click()
    expect(page.locator("#done")).to_have_text("16 of 16 done")
    page.keyboard.press("z")
    expect(page.locator("#done")).to_have_text("6 of 16 done")


def test_level_by_level_walks_with_the_arrow_keys(page, start):
    start("phrase\nbrake squeal\n")
    page.get_by_role("link", name="Learning").click()
    page.get_by_role("link", name="Level and method").click()
    page.get_by_label("The threshold for each level").fill("50, 100")
    page.get_by_role("button", name="Save").click()
    steps = page.locator(".trail button")
    expect(steps).to_have_count(2)
    page.keyboard.press("ArrowLeft")
    expect(steps).to_have_count(1)
    for count in (2, 3):
        page.keyboard.press("ArrowRight")
        expect(steps).to_have_count(count)
    expect(page.locator("#sentence")).to_contain_text("Brake squeal is the same as")


def test_the_learning_screen_follows_a_rollback(page, start):
    start("phrase\nflat tyre\n")
    page.get_by_role("link", name="Learning").click()
    expect(page.get_by_role("heading", name="Version 2 is in use")).to_be_visible()
    page.get_by_role("button", name="Roll back to version 1").click()
    expect(page.get_by_role("heading", name="Version 1 is in use")).to_be_visible()
    page.get_by_role("button", name="Retrain").click()
    expect(page.get_by_role("heading", name="Version 3 is in use")).to_be_visible()
