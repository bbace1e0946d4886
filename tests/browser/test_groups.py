from playwright.sync_api import expect

TABLE = "group,phrase\nbrakes,noisy brakes\nbrakes,flat tyre\ntyres,puncture\n"


def open_groups(page):
    page.get_by_role("navigation", name="Screens").get_by_text("Groups").click()
    page.wait_for_load_state()


def test_select_all_offers_everything_that_the_filter_finds(page, start):
    start("phrase\n" + "".join(f"squeak {n}\nrattle {n}\n" for n in range(120)))
    open_groups(page)
    page.keyboard.type("/squeak\n")
    expect(page.locator("#selected")).to_have_text("120 phrases")
    page.get_by_label("Select the phrases on this page").check()
    expect(page.locator("#selected")).to_have_text("50 selected")
    page.get_by_role("button", name="Select all 120").click()
    page.keyboard.type("mNoises\n")
    expect(page.locator("#toasts")).to_contain_text("Moved 120 phrases to the new group “Noises”")
    page.wait_for_load_state()
    page.keyboard.press("z")
    expect(page.locator("#toasts")).to_contain_text("Undid: Moved 120 phrases")


def test_a_phrase_is_dragged_to_another_group_which_is_then_renamed(page, start):
    start(TABLE)
    open_groups(page)
    page.locator("tr", has_text="flat tyre").drag_to(page.locator("[data-group]", has_text="tyres"))
    expect(page.locator("#toasts")).to_contain_text("Moved “flat tyre” to “tyres”")
    page.locator("[data-group]", has_text="tyres").click()
    page.wait_for_load_state()
    page.keyboard.type("eFlats\n")
    expect(page.locator("#toasts")).to_contain_text("Renamed “tyres” to “Flats”")


def test_the_palette_leads_to_a_term(page, start):
    start(TABLE)
    page.keyboard.press("Control+k")
    page.keyboard.type("seized seat\n")
    expect(page.locator("#term h2")).to_have_text("Seized seatpost")


def test_changing_a_column_updates_the_preview(page, server):
    page.goto(f"{server.url}/new/")
    page.get_by_label("Or paste phrases").fill(TABLE)
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".outcome")).to_contain_text("2 new groups")
    page.get_by_label("Group", exact=True).select_option(label="None")
    expect(page.locator(".outcome")).to_contain_text("3 new groups")
