import pytest

from curation.alignment.models import ModelVersion
from curation.projects.models import User
from models_ml.alignment.classic import costs
from tests.curation.workshop import ONTOLOGY, confirm, run_jobs


def offered(card):
    return [part.partition('"')[0] for part in card["html"].split('data-term="')[1:]]


def test_a_level_offers_only_its_terms_and_undo_brings_the_others_back(shop):
    shop.add_phrases("phrase\nwet coughs\n")
    run_jobs()
    shop.set_options(depth="level", level=1)
    assert offered(shop.card("wet coughs")) == []
    run_jobs()
    card = shop.card("wet coughs")
    assert offered(card)[0] == "T:2" and "T:3" not in offered(card)
    assert "above wet cough" in card["html"]
    shop.reverse()
    run_jobs()
    assert offered(shop.card("wet coughs"))[0] == "T:3"


def test_level_by_level_fills_in_the_sure_levels_and_offers_the_next(shop):
    shop.add_phrases("phrase\nwet coughs\n")
    shop.set_options(depth="stepwise", thresholds="80%, 100")
    run_jobs()
    card = shop.card("wet coughs")
    assert (card["path"], offered(card)) == (["T:2"], ["T:3", "T:2"])
    url = shop.target_url("card", shop.group("wet coughs").pk)
    top = shop.client.get(url, {"step": ""}).json()
    assert (top["path"], offered(top)[0]) == ([], "T:2")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"depth": "level", "level": 7}, "There is no level 7"),
        ({"depth": "level"}, "Give the level"),
        ({"depth": "stepwise", "thresholds": "0.9"}, "whole percentages"),
        ({"method": "lda"}, "valid choice"),
    ],
)
def test_wrong_options_are_refused_and_change_nothing(shop, options, message):
    before = shop.last_change
    assert message in shop.set_options(**options).text
    assert shop.last_change == before


def test_a_method_too_large_for_the_machine_is_refused_before_it_starts(shop, monkeypatch):
    monkeypatch.setattr(costs, "MAX_SECONDS", 0)
    assert "Choose a smaller branch" in shop.set_options(method="flat-forest").text
    assert shop.target.method == ""


def test_a_method_of_the_paper_ranks_retrains_and_offers_no_bulk_accept(shop):
    shop.add_phrases("phrase\nfever\n")
    shop.set_options(method="combined-logistic")
    run_jobs()
    assert offered(shop.card("fever"))[0] == "T:4"
    assert ModelVersion.objects.in_use(shop.target).description == "Combined, logistic regression"
    assert "not probabilities" in shop.client.get(shop.target_url("bulk")).text
    days = [f"grumbles on day {day}" for day in range(30)]
    shop.add_phrases("phrase\ngrumbles\n" + "\n".join(days))
    for phrase in days:
        shop.decide(phrase, "match", "T:5")
    shop.client.post(shop.target_url("retrain"))
    run_jobs("short", "long", "training")
    assert (shop.card("grumbles")["version"], offered(shop.card("grumbles"))[0]) == ("v2", "T:5")


def test_an_encoder_that_cannot_be_had_is_reported_and_the_candidates_stay(shop, tmp_path):
    run_jobs()
    User.objects.update(is_superuser=True)
    shop.set_options(encoder=str(tmp_path / "absent"))
    run_jobs()
    assert "There is no encoder in" in shop.queue()["notice"]
    assert offered(shop.card("hot"))[0] == "T:4"
    shop.set_options(encoder="")
    run_jobs()
    assert not shop.queue()["notice"].strip()


def test_only_the_installations_owner_may_name_a_folder(teammate, tmp_path):
    assert "Only the owner" in teammate.set_options(encoder=str(tmp_path)).text


def test_an_ontologys_terms_become_groups_that_export_under_their_own_ids(empty):
    source = '[Term]\nid: S:1\nname: pyrexia\ndef: "Heat." []\nsynonym: "fever" EXACT []\n'
    confirm(empty.client, empty.preview(f"format-version: 1.4\n\n{source}", "source.obo"))
    empty.add_ontology(ONTOLOGY)
    run_jobs()
    assert empty.grouping() == {"pyrexia": ["fever", "pyrexia"]}
    assert empty.group("pyrexia").definition == "Heat."
    empty.decide("pyrexia", "match", offered(empty.card("pyrexia"))[0])
    assert b"S:1\tpyrexia\tskos:exactMatch\tT:4" in empty.export("sssom")
