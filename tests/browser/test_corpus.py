import csv

from playwright.sync_api import expect

from tests.prerequisites import shared_file

ONTOLOGIES = [
    "samples/plant-ontology.obo.gz",
    "bench/ontologies/hp-2025.obo.gz",
    "samples/uat.rdf.gz",
]
PATIENCE = 240_000


def test_from_reviews_and_ten_seeds_to_coded_mentions(page, server):
    suite = shared_file("bench/suites/reviews-extract")
    page.goto(f"{server.url}/new/")
    page.get_by_label("Only have documents?").fill("Reviews")
    page.get_by_role("button", name="Start from documents").click()
    project = page.url.removesuffix("corpus/")
    with page.expect_navigation():
        page.locator("input[type=file]").set_input_files(suite / "corpus.tsv")
    page.get_by_label("Examples of").fill((suite / "seeds.tsv").read_text().partition("\n")[2])
    page.get_by_role("button", name="Add as seeds").click()
    expect(page.locator("#proposals li").first).to_be_visible(timeout=PATIENCE)
    expect(page.locator("#marks")).to_contain_text("Seeds · 10")
    for _ in range(20):
        page.keyboard.press("Enter")
    page.keyboard.press("x")
    expect(page.locator("#harvest")).to_contain_text("Add 30 to the project")
    page.keyboard.press("Shift+A")

    page.get_by_role("link", name="New concepts").click()
    expect(page.locator("#card")).to_contain_text("in your documents", timeout=PATIENCE)
    page.get_by_label("Select the listed suggestions").check()
    page.get_by_role("button", name="Accept…").click()
    page.locator("#bulk .btn-primary").click()
    expect(page.locator("#toasts")).to_contain_text("together in New concepts")

    for name in ONTOLOGIES:
        page.goto(f"{project}ontology/")
        page.locator("input[type=file]").set_input_files(shared_file(name))
        expect(page.get_by_label("Find a branch")).to_be_visible(timeout=PATIENCE)
    page.goto(f"{project}ontology/")
    expect(page.locator(".fit")).to_have_count(3, timeout=PATIENCE)
    best = page.locator(".fit").first
    expect(best.locator("h2")).to_have_text("Human Phenotype Ontology")
    best.get_by_role("button", name="Use this ontology").click()

    expect(page.locator("#candidates .option").first).to_be_visible(timeout=PATIENCE)
    page.goto(page.url.partition("?")[0] + "?sort=sure")
    expect(page.locator("#card .snippet mark").first).to_be_visible()
    for _ in range(5):
        name = page.locator("#card h2").inner_text()
        page.keyboard.press("Enter")
        expect(page.locator("#card h2")).not_to_have_text(name)
    expect(page.locator("#saving")).to_have_text("Saved")

    page.goto(f"{project}coded/")
    expect(page.locator(".bars tr").first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with (suite / "corpus.tsv").open(encoding="utf-8", newline="") as file:
        first = next(csv.DictReader(file, delimiter="\t"))["text"]
    assert first[int(rows[0]["Start"]) : int(rows[0]["End"])] == rows[0]["Text"]
    assert len(rows) > 1000
    assert len({row["Term id"] for row in rows if row["Term id"].startswith("HP:")}) >= 4
