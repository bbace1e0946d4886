import shutil

import pytest

from curation.alignment import training
from curation.alignment.models import ModelVersion
from curation.jobs.models import Job
from curation.jobs.services import job_cancel
from curation.projects import encoders
from models_ml.alignment.learning.training import Training
from tests.curation.workshop import run_jobs

ALL_QUEUES = ("short", "long", "training")
GRUMBLES = [f"{how} grumbles on day {day}" for how in ("loud", "soft", "odd") for day in range(10)]


def first(shop, name):
    return shop.card(name)["shown"][0][0]


def in_use(shop):
    return ModelVersion.objects.in_use(shop.target)


def learning(shop):
    return shop.client.get(shop.url("alignment:learning"))


def decide_as_shown(shop, name, verdict, term=""):
    card = shop.card(name)
    shop.decide(name, verdict, term, shown=card["shown"], model_version=card["version"])


@pytest.fixture
def untuned(shop):
    shop.set_options(tunes="")
    run_jobs()
    return shop


@pytest.fixture
def grumbling(untuned):
    """Enough decisions to retrain on, which the first model did not expect."""
    untuned.add_phrases("phrase\n" + "\n".join(GRUMBLES))
    run_jobs()
    for phrase in GRUMBLES:
        untuned.decide(phrase, "match", "T:5")
    run_jobs()
    return untuned


def test_a_decision_improves_similar_groups_and_undo_takes_that_back(shop):
    shop.add_phrases("phrase\nthe grumbles\nbad grumbles\n")
    run_jobs()
    before = shop.card("bad grumbles")["shown"]
    assert before[0][0] != "T:5"
    shop.decide("the grumbles", "match", "T:5")
    assert not Job.objects.in_tray().filter(queue="short").exists()
    run_jobs("short")
    assert first(shop, "bad grumbles") == "T:5"
    assert "chosen earlier for “the grumbles”" in shop.card("bad grumbles")["html"]
    shop.reverse()
    run_jobs("short")
    assert shop.card("bad grumbles")["shown"] == before


def test_a_phrase_that_leaves_a_decided_group_stops_teaching(shop):
    shop.add_phrases("group,phrase\nspots,the grumbles\nother,bad grumbles\n")
    shop.decide("spots", "match", "T:5")
    run_jobs()
    assert "chosen earlier" in shop.card("other")["html"]
    shop.move(["the grumbles"], name="moved")
    run_jobs("short")
    assert "“the grumbles”" not in shop.card("other")["html"]


def test_learning_goes_on_after_the_cache_is_lost(shop, settings, tmp_path):
    shop.add_phrases("phrase\nthe grumbles\nbad grumbles\n")
    run_jobs()
    settings.CACHE_FOLDER = tmp_path / "empty"
    shop.decide("the grumbles", "match", "T:5")
    run_jobs()
    assert first(shop, "bad grumbles") == "T:5"


def test_a_rejection_teaches_too(shop):
    shop.add_phrases("phrase\nfever pitch at work\nfever pitch at the work\n")
    run_jobs()
    before = dict(shop.card("fever pitch at the work")["shown"])["T:4"]
    shop.decide("fever pitch at work", "reject", "T:4")
    run_jobs("short")
    assert dict(shop.card("fever pitch at the work")["shown"])["T:4"] < before / 2


def test_the_most_useful_order_puts_a_teacher_before_a_loner_with_more_mentions(shop):
    shop.add_phrases("phrase,count\ntax return,30\n" + "".join(f"{g},9\n" for g in GRUMBLES))
    run_jobs()
    names = [row["name"] for row in shop.queue()["rows"]]
    assert names[0] in GRUMBLES
    assert "tax return" in names[1:4]
    assert shop.queue(sort="mentions")["rows"][0]["name"] == "tax return"
    shop.add_phrases("phrase,count\nlatecomer,1000\n")
    run_jobs()
    assert shop.queue()["rows"][0]["name"] == "latecomer"


def test_tuning_starts_by_itself_takes_over_and_one_click_rolls_back(shop):
    run_jobs(*ALL_QUEUES)
    assert (in_use(shop).description, shop.card("hot")["version"]) == (
        "all-MiniLM-L6-v2, tuned",
        "v2",
    )
    shop.client.post(shop.target_url("roll_back"), {"number": 2})
    shop.client.post(shop.target_url("roll_back"), {"number": 2})  # A second click does nothing.
    run_jobs(*ALL_QUEUES)
    assert (in_use(shop).number, shop.card("hot")["version"]) == (1, "v1")
    assert "Rolled back" in learning(shop).text


def test_a_lost_tuned_model_gives_way_and_is_made_again(shop, settings, tmp_path):
    settings.CACHE_FOLDER = tmp_path / "cache"
    run_jobs(*ALL_QUEUES)
    shutil.rmtree(settings.CACHE_FOLDER / "tuned")
    encoders._open_encoder.cache_clear()
    shop.add_phrases("phrase\nfevers\n")
    run_jobs()
    assert (first(shop, "fevers"), shop.card("fevers")["version"]) == ("T:4", "v1")
    run_jobs(*ALL_QUEUES)
    assert in_use(shop).tuned


def test_retraining_by_button_is_judged_on_unseen_decisions(grumbling):
    grumbling.client.post(grumbling.target_url("retrain"))
    run_jobs(*ALL_QUEUES)
    assert (in_use(grumbling).number, in_use(grumbling).decisions) == (2, 30)
    assert "so it took over" in learning(grumbling).text


def test_retraining_starts_after_enough_new_decisions_and_not_again_at_once(untuned, monkeypatch):
    monkeypatch.setattr(training, "NEW_DECISIONS", 2)
    trainings = Job.objects.filter(kind="train_model").exclude(arguments__decisions=0)
    for name, expected in [("hot", 0), ("spots", 1), ("dry cough", 1)]:
        Job.objects.filter(kind="train_model", arguments__decisions=0).delete()
        untuned.decide(name, "no_term")
        run_jobs(*ALL_QUEUES)
        assert trainings.count() == expected


@pytest.mark.parametrize("ending", ["failed", "cancelled"])
def test_a_training_that_stops_leaves_the_model_in_use(grumbling, monkeypatch, ending):
    run = Training.run

    def stopped(self, *arguments, **options):
        outcome = run(self, *arguments, **options)
        if ending == "failed":
            raise MemoryError
        job_cancel(Job.objects.get(state="running"))
        return outcome

    monkeypatch.setattr(Training, "run", stopped)
    grumbling.client.post(grumbling.target_url("retrain"))
    run_jobs(*ALL_QUEUES)
    assert list(grumbling.target.versions.all()) == [in_use(grumbling)]
    assert f"{ending}, and the model in use is unchanged" in learning(grumbling).text


def test_hits_come_from_what_was_on_the_screen(untuned):
    decide_as_shown(untuned, "hot", "match", first(untuned, "hot"))
    decide_as_shown(untuned, "spots", "match", untuned.card("spots")["shown"][2][0])
    untuned.decide("dry cough", "match", "T:2")  # Nothing was shown.
    run_jobs()
    context = learning(untuned).context
    assert context["hits"] == context["versions"][0][1] == (2, (0.5, 1, 1))


def test_the_charts_appear_with_enough_decisions(untuned):
    untuned.add_phrases("phrase\n" + "\n".join(GRUMBLES))
    run_jobs()
    assert "<polyline" not in learning(untuned).text
    for phrase in GRUMBLES:
        decide_as_shown(untuned, phrase, "match", "T:5")
        run_jobs("short")
    page = learning(untuned)
    assert page.text.count("<polyline") == 4
    (_, early), *_, (made, late) = page.context["points"]
    assert (made, early.shares[0] < late.shares[0]) == (30, True)
