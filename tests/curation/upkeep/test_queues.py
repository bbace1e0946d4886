from django.conf import settings

from curation.concepts.models import Phrase
from curation.upkeep.models import Survey
from tests.curation.workshop import confirm, notices, run_jobs
from tests.household import GROUPS, WASPS, listing, table


def test_new_phrases_wait_for_a_group_unless_each_phrase_is_its_own(house):
    assert confirm(
        house.client, house.preview(listing(["tap leaks a bit"])), groupless=""
    ).url.endswith("/review/")
    assert house.loose() == ["tap leaks a bit"]
    house.add_phrases(listing(f"own {n}" for n in range(20)))
    confirm(house.client, house.preview(listing(["one more"])), groupless="")
    assert house.grouping()["one more"] == ["one more"]


def test_ungrouped_phrases_are_counted_found_and_exported(house):
    house.add_phrases("phrase,count\nwasp nest,7\n", groupless="review")
    assert Phrase.objects.get(text="wasp nest").count == 7
    assert b"group=none" in house.client.get(house.url("workspace:find"), {"q": "wasp"}).content
    assert "wasp nest,7,,,Ungrouped" in house.export("csv").decode()


def test_a_new_phrase_goes_to_the_chosen_group_or_a_new_one(house):
    house.add_loose(["tap leaks a bit", "lost the key", "mice again"])
    assert house.work("assign", words="tap leaks")["summary"].endswith("to “leaking tap”")
    house.work("assign", words="lost the", to=house.group("mould").pk)
    house.work("assign", words="mice again", name="Repeat visits")
    grouping = house.grouping()
    assert "lost the key" in grouping["mould"]
    assert grouping["Repeat visits"] == ["mice again"]
    # What a person has just placed is not questioned.
    assert house.summaries("reassign") == []


def test_a_rejection_passes_a_phrase_to_the_other_queue_and_two_leave_it_ungrouped(house):
    house.add_loose(["tap leaks a bit"])
    house.work("assign", "rejected")
    assert (house.summaries("assign"), house.summaries("concept")) == ([], ["tap leaks a bit"])
    house.work("concept", "rejected")
    assert (house.summaries("assign"), house.summaries("concept")) == ([], [])
    assert house.loose() == ["tap leaks a bit"]


def test_like_phrases_become_one_aligned_group_in_one_step(house):
    house.add_loose(WASPS)
    before = house.everything()
    assert house.summaries("concept") == ["wasp nest"]
    assert house.work("concept", name="Wasps")["summary"].endswith("matched it to wasp nest")
    assert house.grouping()["Wasps"] == sorted(WASPS)
    assert house.verdicts("Wasps") == [("match", "H:7")]
    house.reverse()
    assert house.everything() == before


def test_a_doubtful_term_is_not_chosen_for_the_curator(house):
    house.add_loose(["parking permit expired"])
    house.work("concept")
    assert house.verdicts("parking permit expired") == []


def test_an_unticked_phrase_stays_ungrouped_and_is_not_offered_that_group(house):
    house.add_loose(WASPS)
    assert "Nothing is ticked" in house.answer(house.open("concept"), untick=WASPS)["error"]
    house.work("concept", untick=WASPS[2:])
    assert (house.grouping()["wasp nest"], house.loose()) == (sorted(WASPS[:2]), WASPS[2:])
    assert (house.summaries("assign"), house.summaries("concept")) == ([], WASPS[2:])


def test_with_no_groups_they_are_proposed_by_clustering(blank):
    texts = [*WASPS, "lost key", "lost my keys", "slow internet", "internet is slow"]
    blank.add_loose(texts)
    while blank.summaries("concept"):
        blank.work("concept")
    assert sorted(map(len, blank.grouping().values())) == [2, 2, 3]


def test_thousands_of_identical_phrases_share_one_card(house):
    rows = "".join(f"mice upstairs,{code}\n" for code in range(3000))
    house.add_phrases(f"phrase,code\n{rows}", groupless="review")
    run_jobs()
    assert house.summaries("assign") == ["mice upstairs"]
    house.work("assign")
    assert house.group("mice").size == 3005


def test_a_clash_is_never_accepted_unread(house):
    house.add_phrases("group,phrase\nstiff,left door stiff\nstiff,left door sticks\n")
    house.add_loose(["right door stiff"])
    assert "differs in negation, side or number" in house.open("assign")["html"]
    assert house.preview_together("assign")["rows"] == []


def test_the_plain_rule_raises_by_entropy(house):
    house.add_loose(["tap leaks a bit"])
    house.client.post(house.url("upkeep:policy"), {"plain": "true", "threshold": "0.1"})
    run_jobs()
    cards = house.project.suggestions.waiting().filter(kind="reassign")
    assert cards
    assert all(card.evidence["entropy"] > 0.1 for card in cards)
    house.reverse()
    run_jobs()
    assert house.summaries("reassign") == []


def test_after_the_last_move_it_retrains_until_nothing_changes(faulty):
    first = Survey.objects.get().number
    faulty.work("reassign")
    assert Survey.objects.get().number == first + 1
    assert faulty.summaries("reassign") == []
    faulty.client.get(faulty.url("review:review"))
    run_jobs()
    assert Survey.objects.get().number == first + 1


def test_a_move_by_hand_gets_its_card_without_retraining(house):
    house.move(["saw a mouse"], to=house.group("lost key").pk)
    run_jobs("short")
    assert house.summaries("reassign") == ["saw a mouse"]
    house.reverse()
    run_jobs("short")
    assert house.summaries("reassign") == []


def test_a_split_shows_both_halves_with_their_terms_and_either_may_leave(faulty):
    card = faulty.open("split")
    assert "Nearest term: lift stuck" in card["html"]
    assert "Nearest term: slow internet" in card["html"]
    faulty.answer(card, untick=["lift out of order"])
    assert faulty.grouping()["lift stuck"] == ["elevator is stuck", "lift stuck"]
    faulty.reverse()
    faulty.answer(faulty.open("split"), option="swapped", name="Wifi")
    assert faulty.grouping()["Wifi"] == sorted(GROUPS["slow internet"])


def test_only_exact_matches_to_one_term_propose_a_merge(house):
    for name in ("leaking tap", "blocked toilet"):
        house.decide(name, "match", "H:2", kind="broad")
    run_jobs()
    assert house.summaries("merge") == []
    for name in ("leaking tap", "blocked toilet"):
        house.decide(name, "match", "H:2")
    run_jobs()
    house.work("merge", name="Plumbing")
    assert house.group("Plumbing").size == 13
    assert house.verdicts("Plumbing") == [("match", "H:2")]


def test_groups_that_a_person_matched_to_different_terms_are_not_merged(faulty):
    faulty.decide("leaking tap", "match", "H:3")
    faulty.decide("dripping tap", "match", "H:4")
    run_jobs()
    assert faulty.summaries("merge") == []


def test_parents_come_from_the_ontology(house):
    for name, term in {
        "leaking tap": "H:3",
        "blocked toilet": "H:4",
        "mice": "H:6",
        "mould": "H:5",
    }.items():
        house.decide(name, "match", term)
    run_jobs()
    house.work("parent", words="plumbing")
    assert house.verdicts("plumbing fault") == [("match", "H:2")]
    house.work("parent", "rejected", words="mice")
    assert house.links() == [
        ("blocked toilet", "plumbing fault"),
        ("leaking tap", "plumbing fault"),
    ]
    assert house.summaries("parent") == []


def test_a_match_returns_for_approval_when_the_best_term_changes(house):
    house.decide("lost key", "match", "H:8")
    house.move(["saw a mouse"], to=house.group("lost key").pk)
    run_jobs()
    assert house.summaries("recheck") == []
    house.move(GROUPS["leaking tap"], to=house.group("lost key").pk)
    edit = house.last_change
    run_jobs()
    assert house.summaries("recheck") == ["lost key: lost key → leaking tap"]
    assert "Approve again" in house.card("lost key")["html"]
    assert "Matched, to approve again" in house.export("csv").decode()
    house.work("recheck")
    assert (house.verdicts("lost key"), house.summaries("recheck")) == ([("match", "H:3")], [])
    house.reverse()
    assert len(house.summaries("recheck")) == 1
    house.reverse(edit)
    run_jobs()
    assert house.summaries("recheck") == []


def test_a_match_that_a_merge_carries_to_other_phrases_returns_for_approval(house):
    house.decide("lost key", "match", "H:8")
    house.merge("lost key", "leaking tap")
    run_jobs()
    house.work("recheck", "rejected")
    assert (house.verdicts("leaking tap"), house.summaries("recheck")) == ([("match", "H:8")], [])


def test_too_little_data_is_said(blank):
    blank.add_phrases(table({"only": ["one phrase"]}))
    blank.client.post(blank.url("concepts:create"), {"name": "empty"})
    run_jobs()
    assert "no group has two phrases" in blank.listed("reassign")["notice"]
    assert "at least four" in blank.listed("split")["notice"]
    assert "match some groups" in blank.listed("parent")["notice"]
    assert not blank.project.jobs.filter(state="failed").exists()


def test_without_an_encoder_it_goes_by_spelling_and_says_so(blank, monkeypatch, tmp_path):
    monkeypatch.setenv("TERMLOOM_ENCODER", str(tmp_path))
    blank.add_phrases(table(GROUPS))
    blank.add_loose(["leaking taps"])
    queue = blank.listed("assign")
    assert queue["notice"].startswith("Suggestions go by spelling only")
    assert queue["added"][0]["to"] == "leaking tap"


def test_the_map_lists_every_phrase_and_its_files_go_with_the_project(house):
    assert "Drawing" in house.client.get(house.url("upkeep:points")).json()["message"]
    run_jobs()
    points = house.client.get(house.url("upkeep:points")).json()["phrases"]
    ids = " ".join(str(pk) for pk, _, text, *_ in points if "mice" in text)
    moved = house.client.post(
        house.url("concepts:move"), {"phrase": ids, "total": 0, "name": "Many"}, follow=True
    )
    assert (len(points), notices(moved)[-1]) == (52, "Moved 3 phrases to the new group “Many”")
    files = list(settings.CACHE_FOLDER.glob(f"phrases/{house.project.uuid.hex}*"))
    house.client.post(house.url("workspace:delete"), {"name": house.project.name})
    assert [path.exists() for path in files] == [False, False]


def test_a_merge_outdates_the_other_cards_on_its_groups(house):
    for name in ("mice", "mould", "lost key"):
        house.decide(name, "match", "H:5")
    run_jobs()
    ids = [row["id"] for row in house.listed("merge")["added"]]
    first, second = (house.client.get(house.url("review:card", pk)).json() for pk in ids)
    house.answer(first, name="Pests")
    run_jobs()
    assert "changed meanwhile" in house.answer(second)["error"]
    house.work("merge")
    assert house.group("Pests").size == 14


def test_a_merge_comes_back_when_the_match_that_ruled_it_out_is_undone(faulty):
    faulty.decide("leaking tap", "match", "H:3")
    faulty.decide("dripping tap", "match", "H:4")
    run_jobs()
    faulty.reverse()
    run_jobs()
    assert len(faulty.summaries("merge")) == 1


def test_a_rejection_holds_for_the_group_that_its_group_is_merged_into(faulty):
    faulty.work("reassign", "rejected")
    faulty.work("merge", "rejected")
    for name in ("mould", "dripping tap"):
        faulty.client.post(faulty.url("concepts:create"), {"name": f"new {name}"})
        faulty.merge(name, f"new {name}")
    run_jobs()
    assert faulty.summaries("reassign") == faulty.summaries("merge") == []


def test_undoing_the_rejection_of_a_concept_brings_its_one_card_back(blank):
    blank.add_loose(WASPS)
    blank.work("concept", "rejected")
    assert len(blank.summaries("concept")) == 3
    blank.reverse()
    run_jobs()
    assert len(blank.summaries("concept")) == 1


def test_another_parent_can_be_a_new_group(house):
    house.decide("mice", "match", "H:6")
    house.decide("mould", "match", "H:5")
    run_jobs()
    house.work("parent", name="Animals")
    assert (house.links(), house.verdicts("Animals")) == ([("mice", "Animals")], [])


def test_a_file_that_gives_an_ungrouped_phrase_a_group_files_it(house):
    house.add_loose(["a rat"])
    before = house.everything()
    house.add_phrases(table({"mice": ["a rat"]}))
    assert (house.loose(), house.group("mice").size, house.group("mice").mentions) == ([], 6, 6)
    house.reverse()
    assert house.everything() == before
