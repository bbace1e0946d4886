from playwright.sync_api import expect

THREE = "phrase,count\nflat tyre,3\nnoisy brakes,2\nboth lights are dead,1\n"


def heading(page):
    return page.locator("#card h2")


def verdicts_of(page, place):
    expect(page.locator("#saving")).to_have_text("Saved")
    page.locator(".list-row").nth(place).click()
    return page.locator(".verdict")


def test_every_group_comes_up_once_however_fast_the_keys(page, start):
    names = [f"rusty chain {number}" for number in range(12)]
    start("phrase\n" + "\n".join(names))
    for name in names:
        expect(heading(page)).to_have_text(name)
        page.keyboard.press("Enter")
    expect(page.get_by_text("12 matched, 0 with no term")).to_be_visible()
    expect(page.locator("#saving")).to_have_text("Saved")
    page.reload()
    expect(page.locator("#done")).to_have_text("12 of 12 done")


def test_a_term_found_by_search_is_accepted_and_its_kind_does_not_carry_over(page, start):
    start(THREE)
    page.keyboard.type("b/wheel fau")
    expect(page.locator("#sentence")).to_have_text("Wheel fault is broader than flat tyre")
    page.keyboard.press("Enter")
    expect(page.locator("#sentence")).to_have_text("Brake squeal is the same as noisy brakes")
    expect(verdicts_of(page, 0)).to_contain_text(["Wheel fault is broader than flat tyre"])


def test_enter_waits_for_the_results_of_what_was_typed(page, start):
    start(THREE)
    page.keyboard.type("/torn saddle\n")
    expect(heading(page)).to_have_text("noisy brakes")
    expect(verdicts_of(page, 0)).to_contain_text(["Torn saddle"])


def test_enter_after_add_keeps_both_terms(page, start):
    start(THREE)
    page.keyboard.type("jj")
    expect(heading(page)).to_have_text("both lights are dead")
    page.keyboard.type("a2\n")
    expect(verdicts_of(page, 2)).to_have_count(2)


def test_reject_then_accept_takes_the_next_candidate_and_undo_steps_back(page, start):
    start(THREE)
    second = page.locator(".option .label").nth(1).inner_text()
    page.keyboard.type("x\nz")
    expect(page.locator("#toasts")).to_contain_text(f"Undid: Matched “flat tyre” to {second}")
    expect(page.locator("[data-verdict=reject]")).to_contain_text("Puncture")
    page.keyboard.press("z")
    expect(page.locator("[data-verdict=reject]")).to_have_count(0)
    page.keyboard.press("Shift+Z")
    expect(page.locator("[data-verdict=reject]")).to_have_count(1)


def test_any_term_in_the_tree_can_be_chosen_by_key(page, start):
    start(THREE)
    for key in ("t", "ArrowLeft", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#sentence")).to_have_text("Wheel fault is the same as flat tyre")
    page.keyboard.press("Enter")
    expect(verdicts_of(page, 0)).to_contain_text(["Wheel fault"])


def test_a_second_tab_cannot_overwrite_a_decision_unseen(page, start, signed_in):
    start(THREE)
    other = signed_in.new_page()
    other.goto(page.url)
    expect(heading(other)).to_have_text("flat tyre")
    page.keyboard.press("Enter")
    expect(page.locator("#saving")).to_have_text("Saved")
    other.keyboard.press("n")
    expect(other.locator(".note.error")).to_contain_text("Matched “flat tyre” to Puncture")
    other.close()


def test_markup_in_a_phrase_stays_text_on_every_screen(page, start):
    text = "<img src=x><b>flat</b> {term} & tyre"
    start(f"phrase\n{text}\n")
    expect(page.locator("#sentence")).to_contain_text(text)
    expect(page.locator(".list-row")).to_contain_text(text)
    page.keyboard.press("n")
    expect(page.locator("#toasts")).to_contain_text(text)
    for screen in ("Groups", "History", "Overview"):
        page.get_by_role("navigation", name="Screens").get_by_text(screen).click()
        expect(page.locator("main")).to_contain_text(text)
