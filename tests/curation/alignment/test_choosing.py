import re

import pytest
from bs4 import BeautifulSoup

from curation.alignment.models import Target
from curation.jobs.models import Job
from curation.projects.models import Role, User
from tests import household
from tests.curation.conftest import signed_in
from tests.curation.workshop import ONTOLOGY, Workshop, run_jobs, upload
from tests.words import WORDS

HTMX = {"HX-Request": "true"}
# The complaints are one branch of it, beside a larger one that no phrase speaks of.
ESTATE = household.ONTOLOGY + "".join(
    ["W:0\tinventory\t\n", *(f"W:{n}\t{word}\tW:0\n" for n, word in enumerate(WORDS, 1))]
)
JUMBLE = "id\tlabel\n" + "".join(f"{a}-{b}\t{a} {b}\n" for a in WORDS for b in WORDS)


def store(shop, content, name):
    upload(shop.client, shop.url("alignment:choose_ontology"), content, name)
    run_jobs("short")


def look(shop):
    return BeautifulSoup(shop.client.get(shop.url("alignment:choose_ontology")).text, "html.parser")


def ranked(shop):
    look(shop)
    run_jobs("short")
    return look(shop).select(".fit")


def share(card):
    return int(re.search(r"\d+", card.select_one(".meter b").text)[0])


def press(shop, button):
    fields = {button["name"]: button["value"]} if button.get("name") else {}
    return shop.client.post(button.find_parent("form")["action"], fields)


def comparisons():
    return Job.objects.filter(kind="compare_ontologies")


@pytest.fixture
def stocked(empty):
    empty.add_phrases(household.table(household.GROUPS))
    store(empty, ESTATE, "estate.tsv")
    store(empty, JUMBLE, "jumble.tsv")
    store(empty, ONTOLOGY, "t.obo")
    return empty


def test_the_ontology_that_covers_most_comes_first_with_examples(stocked):
    best, *others = ranked(stocked)
    assert "estate" in best.h2.text
    assert 55 <= share(best) <= 80  # It has terms for seven of the ten groups.
    assert [share(card) < 15 for card in others] == [True, True]
    fits, misfits = (listed.text for listed in best.select(".examples ul"))
    assert "→ leaking tap" in fits
    assert "no heating" in misfits
    assert "tap" not in misfits


def test_one_click_chooses_the_ontology_or_the_branch_that_holds_the_matches(stocked):
    best = ranked(stocked)[0]
    row = best.select_one("tbody tr")
    assert row.td.text.split() == ["complaint", "Recommended"]
    assert row.select("td")[2].text == "11"
    assert press(stocked, row.button).url == stocked.target.get_absolute_url()
    assert stocked.target.branch == "H:1"
    press(stocked, best.find("button", string="Use this ontology"))
    assert Target.objects.of(stocked.project).get().branch == ""


def test_a_few_matches_recommend_no_branch(empty):
    empty.add_phrases(household.listing(["leaking tap", "blocked toilet"]))
    store(empty, ESTATE, "estate.tsv")
    (card,) = ranked(empty)
    assert "plumbing fault" in card.tbody.text
    assert "Recommended" not in card.text


def test_the_page_is_usable_meanwhile_and_then_updates_once(stocked):
    page = look(stocked)
    assert not page.select(".fit")
    assert len(page.select(".fits .choices a")) == 3
    waiting = page.select_one(".fits")["hx-get"]
    assert stocked.client.get(waiting, headers=HTMX).status_code == 204
    run_jobs("short")
    part = BeautifulSoup(stocked.client.get(waiting, headers=HTMX).text, "html.parser")
    assert len(part.select(".fit")) == 3
    assert stocked.client.get(part.div["hx-get"], headers=HTMX).status_code == 204
    assert comparisons().count() == 1


def test_the_ranking_follows_new_phrases_their_undo_and_new_ontologies(stocked):
    before = share(ranked(stocked)[0])
    stocked.add_phrases(household.listing(WORDS[:20]), groupless="review")
    assert stocked.project.phrases.filter(group=None).count() == 20
    assert not look(stocked).select(".fit")
    assert share(ranked(stocked)[0]) > before
    stocked.reverse()
    assert share(ranked(stocked)[0]) == before
    terms = "id\tlabel\n" + "".join(f"A:{n}\t{name}\n" for n, name in enumerate(household.GROUPS))
    store(stocked, terms, "everything.tsv")
    assert "everything" in ranked(stocked)[0].h2.text


def test_mentions_count_but_one_group_does_not_decide_alone(empty):
    rows = ["leaking tap\t1000", *(f"{text}\t1" for text in ("cough", "fever", "skin rash"))]
    empty.add_phrases("phrase\tcount\n" + "\n".join(rows))
    store(empty, ONTOLOGY, "t.obo")
    store(empty, ESTATE, "estate.tsv")
    estate, symptoms = ranked(empty)
    assert "estate" in estate.h2.text
    assert share(symptoms) > 20


def test_a_large_project_is_sampled_from_end_to_end(empty):
    known = [f"{a} {b}" for a in WORDS[:10] for b in WORDS]
    empty.add_phrases(household.listing([*known, *(f"invoice {n}" for n in range(400))]))
    store(empty, JUMBLE, "jumble.tsv")
    assert 45 <= share(ranked(empty)[0]) <= 55


def test_an_empty_project_lists_the_ontologies_and_starts_no_job(empty):
    assert look(empty).select("input[type=file]")
    store(empty, ESTATE, "estate.tsv")
    assert "estate" in look(empty).select_one(".fits .choices a").text
    assert not comparisons().exists()


def test_it_says_when_nothing_fits_and_markup_stays_text(empty):
    empty.add_phrases(household.listing(["<i>quarterly</i> tax return", "???"]))
    store(empty, ONTOLOGY, "t.obo")
    assert "<i>quarterly</i>" in ranked(empty)[0].text
    assert "None of your ontologies" in look(empty).text


def test_a_teammate_sees_only_their_own_ontologies(stocked):
    ranked(stocked)
    user = User.objects.create_user("teammate")
    stocked.project.memberships.create(user=user, role=Role.CURATOR)
    teammate = Workshop(signed_in(user), stocked.project)
    store(teammate, household.ONTOLOGY, "house.tsv")
    assert ["house" in card.h2.text for card in ranked(teammate)] == [True]
    assert len(look(stocked).select(".fit")) == 3


def test_a_cancelled_comparison_waits_to_be_asked_again(stocked):
    look(stocked)
    stocked.client.post(stocked.url("jobs:cancel", comparisons().get().pk))
    assert not ranked(stocked)
    press(stocked, look(stocked).find("button", string="Compare again"))
    assert len(ranked(stocked)) == 3


def test_without_an_encoder_it_goes_by_spelling_and_says_so(stocked, monkeypatch, tmp_path):
    monkeypatch.setenv("TERMLOOM_ENCODER", str(tmp_path / "absent"))
    assert "estate" in ranked(stocked)[0].h2.text
    page = look(stocked)
    assert "by spelling" in page.text
    monkeypatch.delenv("TERMLOOM_ENCODER")
    press(stocked, page.find("button", string="Compare again"))
    assert len(ranked(stocked)) == 3
    assert "by spelling" not in look(stocked).text


def test_the_catalogue_is_offered_only_while_it_is_on(empty, settings):
    link = f"a[href='{empty.url('catalogue:catalogue')}']"
    settings.CATALOGUE_URL = "http://127.0.0.1/registry"
    assert "Find one in the OBO Foundry" in look(empty).select_one(f"main {link}").text
    settings.CATALOGUE_URL = ""
    assert not look(empty).select(f"main {link}")
