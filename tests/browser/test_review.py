import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser.driving import import_ontology, import_phrases
from tests.household import GROUPS, WASPS, table
from tests.prerequisites import shared_file
from tests.words import WORDS

PEOPLES_WORK = [
    "SELECT id, name, size, mentions, merged_into_id FROM concepts_group WHERE live",
    "SELECT id, group_id, count FROM concepts_phrase WHERE live",
    "SELECT group_id, term FROM alignment_decision WHERE live",
    "SELECT head_id, tail_id FROM concepts_statement WHERE live",
    "SELECT id FROM review_suggestion WHERE verdict != ''",
]
TERMS = "id\tlabel\tparent\nS:1\tsymptom\t\nS:2\thiccups\tS:1\nS:3\tear pain\tS:1\n"


def stored(server):
    with closing(sqlite3.connect(server.home / "termloom.sqlite3")) as database:
        return [sorted(database.execute(query)) for query in PEOPLES_WORK]


def project_of(page):
    return "/".join(page.url.split("/")[:5])


def paste(page, texts):
    page.goto(f"{project_of(page)}/phrases/")
    page.get_by_label("Or paste phrases").fill("\n".join(texts))
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("#review")).to_be_visible()


def open_queue(page, label):
    page.get_by_role("navigation", name="Queues").get_by_role("link", name=label).click()
    expect(page).to_have_title(re.compile(f"^{label} "))
    expect(page.locator(".question")).to_be_visible(timeout=120_000)


def press(page, keys, said):
    page.locator("#toasts").evaluate("toasts => toasts.replaceChildren()")
    for key in keys.split():
        page.keyboard.press(key)
    expect(page.locator("#toasts")).to_contain_text(said)


@pytest.fixture
def house(page, server, tmp_path):
    (tmp_path / "house.tsv").write_text(table(GROUPS))
    import_phrases(page, server, tmp_path / "house.tsv")


def test_working_every_queue_and_undoing_it_all_leaves_the_project_as_it_began(
    page, server, tmp_path
):
    (tmp_path / "terms.tsv").write_text(TERMS)
    import_phrases(page, server, shared_file("bench/suites/patients-audit/groups.tsv"))
    import_ontology(page, tmp_path / "terms.tsv")
    paste(
        page,
        [
            "hiccups",
            "constant hiccups",
            "hiccups all day",
            "dreadful headaches",
            "my knees really hurt",
        ],
    )
    before, steps = stored(server), []

    def decide(keys, said):
        expect(page.locator(".question")).to_be_visible()
        press(page, keys, said)
        steps.append(said)

    open_queue(page, "New phrases")
    decide("Enter", "Added “")
    open_queue(page, "New concepts")
    expect(page.locator(".question")).to_contain_text("matched to hiccups")
    page.wait_for_timeout(600)  # Keys rest for a moment after the terms have come.
    page.keyboard.type("eHiccupping")
    decide(
        "Escape t ArrowRight Space Enter",
        "Made “Hiccupping” of 2 phrases, and matched it to hiccups",
    )
    open_queue(page, "Reassign")
    for keys, said in [
        ("Enter", "Moved"),
        ("2 Enter", "Moved"),
        ("x", "Rejected"),
        ("u", "Marked"),
    ]:
        decide(keys, said)
    page.keyboard.press("Shift+A")
    expect(page.locator("#bulk")).to_contain_text("expect")
    decide("Enter", "together in Reassign")
    open_queue(page, "Merge")
    decide("2 Enter", "Merged")
    decide("x", "Rejected in Merge")
    open_queue(page, "Split")
    expect(page.locator("#card")).to_contain_text("Nearest term")
    page.wait_for_timeout(600)
    decide("Enter", "Split ")
    assert all(now != then for now, then in zip(stored(server)[:3], before, strict=False))

    for _ in steps:
        press(page, "z", "Undid")
    press(page, "z", "no decision left")
    assert stored(server) == before


def test_select_all_offers_every_card_that_the_filter_finds(page, house):
    paste(page, [f"{text} {word}" for text in GROUPS["mice"][:3] for word in WORDS])
    # With so high a threshold none is a new concept, so each phrase has its own card.
    page.goto(f"{project_of(page)}/settings/")
    page.get_by_label("By entropy alone").check()
    page.get_by_label("bits of entropy").fill("3.5")
    page.get_by_role("button", name="Save").click()
    page.goto(f"{project_of(page)}/review/?queue=assign")
    expect(page.locator("#selected")).to_have_text("120 suggestions")
    page.get_by_label("Select the listed suggestions").check()
    expect(page.locator("#selected")).to_have_text("50 selected")
    page.get_by_role("button", name="Select all 120").click()
    page.get_by_role("button", name="Accept…").click()
    page.get_by_role("button", name="Accept 120", exact=True).click()
    expect(page.locator("#card")).to_contain_text("Nothing waits in New phrases")
    press(page, "z", "Undid: Accepted 120 suggestions")
    expect(page.locator("#selected")).to_have_text("120 suggestions")


def test_a_card_that_changes_in_another_tab_is_withdrawn(page, house, signed_in):
    paste(page, WASPS)
    open_queue(page, "New concepts")
    other = signed_in.new_page()
    other.goto(f"{project_of(page)}/groups/?group=none")
    other.get_by_label("Select the phrases on this page").check()
    other.keyboard.type("mInsects\n")
    expect(other.locator("#toasts")).to_contain_text("Moved 3 phrases")
    other.close()
    expect(page.locator("#card")).to_contain_text("This suggestion is withdrawn")
    expect(page.locator("#actions")).to_be_hidden()


def test_z_undoes_what_the_message_offers(page, house):
    paste(page, WASPS)
    page.wait_for_load_state()
    page.keyboard.press("z")
    expect(page.locator("#toasts")).to_contain_text("Undid: Imported 3 phrases")


def test_the_hierarchy_is_edited_by_dragging_and_by_key(page, house):
    page.goto(f"{project_of(page)}/groups/")
    mice, mould = (page.locator("[data-group]", has_text=name) for name in ("mice", "mould"))
    mice.drag_to(mould)
    expect(page.locator("#toasts")).to_contain_text("Put “mice” under “mould”")
    page.wait_for_load_state()
    mould.drag_to(mice)
    expect(page.locator("#toasts")).to_contain_text("cannot lie under itself")
    page.wait_for_load_state()
    page.keyboard.type("pPests\n")
    expect(page.locator("#toasts")).to_contain_text("Put “mice” under “Pests”")
    page.wait_for_load_state()
    page.keyboard.press("ArrowDown")
    page.keyboard.type(" mnot this")
    page.keyboard.press("Escape")
    page.keyboard.type("\ns\nRodents\n")
    expect(page.locator("#toasts")).to_contain_text("Split “mice” off “mice” as “Rodents”")
    page.wait_for_load_state()
    page.keyboard.press("Shift+M")
    page.keyboard.type("Rodents\n")
    expect(page.locator("h1")).to_have_text("Merge “mice” into “Rodents”?")
    page.wait_for_load_state()
    page.keyboard.press("Enter")
    expect(page.locator("#selected")).to_have_text("5 phrases · 5 mentions")


def test_a_selection_on_the_map_becomes_a_group(page, house):
    page.goto(f"{project_of(page)}/map/")
    box = page.locator("canvas[data-ready]").bounding_box(timeout=120_000)
    corners = [
        (2, 2),
        (box["width"] - 2, 2),
        (box["width"] - 2, box["height"] - 2),
        (2, box["height"] - 2),
    ]
    for place, (x, y) in enumerate(corners):
        page.mouse.move(box["x"] + x, box["y"] + y)
        if not place:
            page.mouse.down()
    page.mouse.up()
    expect(page.locator("#selected")).to_have_text("52 selected")
    page.keyboard.type("/tap\n")
    page.get_by_label("tap drips").uncheck()
    page.keyboard.type("mTaps\n")
    expect(page.locator("#toasts")).to_contain_text("Moved 5 phrases to the new group “Taps”")
