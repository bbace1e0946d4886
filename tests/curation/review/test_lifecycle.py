import random
import uuid
from itertools import chain

import pytest

from curation.concepts.models import Group, Phrase
from curation.projects.models import Role, User
from curation.review.kinds import kinds
from curation.review.listing import FILTERS
from curation.upkeep.watching import survey_start
from tests.curation.conftest import signed_in
from tests.curation.reviewing import Reviewer
from tests.curation.workshop import notices, run_jobs
from tests.household import GROUPS, WASPS
from tests.words import WORDS

STRAY = "toilet is clogged"


def joined(reviewer, role=Role.CURATOR):
    user = User.objects.create_user("teammate")
    if role:
        reviewer.project.memberships.create(user=user, role=role)
    return Reviewer(signed_in(user), reviewer.project)


@pytest.mark.parametrize("queue", ["reassign", "merge", "split"])
def test_a_rejected_suggestion_does_not_return_until_that_is_undone(faulty, queue):
    before = faulty.summaries(queue)
    faulty.work(queue, "rejected")
    rejection = faulty.last_change
    faulty.add_phrases("group,phrase\nslow internet,very slow wifi\nmould,more mould\n")
    survey_start(faulty.project)
    run_jobs()
    assert (len(before), faulty.summaries(queue)) == (1, [])
    faulty.reverse(rejection)
    run_jobs()
    assert len(faulty.summaries(queue)) == 1


def test_an_unsure_card_waits_in_its_own_list_through_retraining(faulty):
    faulty.work("reassign", "unsure")
    survey_start(faulty.project)
    run_jobs()
    assert faulty.summaries("reassign") == []
    faulty.answer(faulty.open("reassign", show="unsure"))
    assert STRAY in faulty.grouping()["blocked toilet"]


@pytest.mark.parametrize("is_renewed", [False, True])
@pytest.mark.parametrize(
    ("queue", "group"),
    [
        ("reassign", "mould"),
        ("reassign", "blocked toilet"),
        ("merge", "leaking tap"),
        ("split", "slow internet"),
    ],
)
def test_a_card_whose_groups_changed_meanwhile_is_never_applied(faulty, queue, group, is_renewed):
    card = faulty.open(queue)
    faulty.move(["saw a mouse"], to=faulty.group(group).pk)
    assert card["row"]["id"] not in [row["id"] for row in faulty.listed(queue)["added"]]
    if is_renewed:
        run_jobs()
    before = faulty.everything()
    assert "changed meanwhile" in faulty.answer(card)["error"]
    assert faulty.everything() == before


def test_a_card_for_a_phrase_that_was_filed_by_hand_is_withdrawn(house):
    house.add_loose(WASPS)
    card = house.open("concept")
    house.move(WASPS[:1], name="Insects")
    assert house.client.get(house.url("review:card", card["row"]["id"])).status_code == 404
    assert "changed meanwhile" in house.answer(card)["error"]


def test_cards_for_one_group_are_accepted_in_a_row_without_waiting(house):
    texts = ["the tap is leaking", "tap leaks at night"]
    house.add_loose(texts)
    for card in [house.open("assign", text) for text in texts]:
        assert "error" not in house.answer(card)
    assert set(texts) < set(house.grouping()["leaking tap"])


def test_the_second_of_two_verdicts_is_refused_and_names_the_first(faulty):
    teammate, card = joined(faulty), faulty.open("reassign")
    teammate.answer(card, "rejected")
    assert "teammate got there first. Rejected in Reassign" in faulty.answer(card)["error"]


def test_a_verdict_that_is_sent_twice_counts_once(faulty):
    card, request_id = faulty.open("merge"), uuid.uuid4().hex
    answers = [faulty.answer(card, request_id=request_id) for _ in range(2)]
    assert answers[0] == answers[1]
    assert faulty.project.changes.filter(kind="review:merge").count() == 1


@pytest.mark.parametrize(("role", "status"), [(Role.VIEWER, 403), (None, 404)])
def test_only_curators_decide(faulty, role, status):
    other, card = joined(faulty, role), faulty.open("reassign")
    fields = {"verdict": "rejected", "seen": card["seen"]}
    assert (
        other.post_json(other.url("review:decide", card["row"]["id"]), fields).status_code == status
    )
    assert faulty.summaries("reassign") == [STRAY]


def test_undo_brings_the_card_back_at_once_and_redo_applies_it_again(faulty):
    before = faulty.everything()
    faulty.work("merge")
    after = faulty.everything()
    back = faulty.post_json(faulty.url("review:undo")).json()
    assert faulty.everything() == before
    assert [row["id"] for row in faulty.listed("merge")["added"]] == [back["card"]["id"]]
    faulty.post_json(faulty.url("review:redo"))
    assert faulty.everything() == after


def test_deciding_page_by_page_meets_every_card_once(house):
    texts = [f"leaking tap by the {word}" for word in WORDS[:10]]
    house.add_loose(texts)
    met = []
    while page := [r for q in ("assign", "concept") for r in house.listed(q, wants=3)["added"]]:
        for row in page:
            house.answer(house.client.get(house.url("review:card", row["id"])).json())
            met.append(row["id"])
    assert len(met) == len(set(met))
    assert house.loose() == []


def test_acting_on_all_changes_exactly_those_previewed_and_one_undo_restores_them(house):
    house.add_phrases(
        "phrase,code\n"
        + "".join(f"{text},{n}\n" for n, text in enumerate(chain(*GROUPS.values()))),
        groupless="review",
    )
    run_jobs()
    count, before = len(house.loose()), house.everything()
    assert len(house.listed("assign")["added"]) == 50 < count
    preview = house.preview_together("assign", show="sure")
    house.add_loose(["MICE!!"])
    house.reverse()
    house.move(["saw a mouse"], to=house.group("mice").pk)
    moved, said = house.everything(), notices(house.together("assign", preview))[-1]
    assert said == f"Accepted {count - 5} suggestions together in New phrases; 5 no longer applied"
    assert set(house.loose()) == set(GROUPS["mice"]) - {"saw a mouse"}
    house.reverse()
    assert house.everything() == moved != before


def test_verdicts_correct_the_confidence_and_show_in_learning(house):
    house.add_loose([f"leaking tap by the {word}" for word in WORDS[:6]] + ["tap leaks a bit"])
    before = house.listed("assign", q="a bit")["added"][0]["confidence"]
    for word in WORDS[:3]:
        house.answer(house.open("assign", word), to=house.group("mould").pk)
    house.answer(house.open("assign", WORDS[3]), "rejected")
    house.together("assign", q=WORDS[4])
    run_jobs()
    card = house.project.suggestions.get(summary="tap leaks a bit", current=True)
    assert card.confidence < min(before, card.score)
    record = house.client.get(house.url("alignment:learning")).context["records"][0]
    assert (record.rate, record.edited, record.rejected, record.in_bulk) == (0.75, 3, 1, 1)


def test_users_text_stays_text(house):
    house.add_loose(["<script>alert(1)</script> {name} %s"])
    assert "&lt;script&gt;" in (html := house.open("concept")["html"])
    assert "<script>" not in html


def act(shop, pick):
    one, other = pick.sample(sorted(shop.grouping()), 2)
    texts = sorted(Phrase.objects.of(shop.project).values_list("text", flat=True))
    fresh, show = f"new {pick.random()}", pick.choice(["waiting", "waiting", *FILTERS])
    queues = [kind.key for kind in kinds() if shop.listed(kind.key, show=show)["added"]]
    verdict = pick.choice(["accepted", "accepted", "accepted", "rejected", "unsure"])

    def answer():
        if queues and (card := shop.open(pick.choice(queues), show=show)):
            shop.answer(card, verdict, untick=pick.sample(texts, 10))

    actions = [
        *[answer] * 6,
        lambda: queues and shop.together(pick.choice(queues), show=show, verdict=verdict),
        lambda: shop.add_loose([f"{text} {pick.choice(WORDS)}" for text in pick.sample(texts, 3)]),
        lambda: shop.decide(one, "match", pick.choice(["H:2", "H:3", "H:4"])),
        lambda: shop.move(pick.sample(texts, 2), to=shop.group(one).pk),
        lambda: shop.merge(one, other),
        lambda: shop.split(one, shop.grouping()[one][:2], fresh),
        *[lambda: shop.put_under(one, pick.choice([other, other, None]))] * 2,
    ]
    pick.choice(actions)()
    if pick.random() < 0.7:
        run_jobs()


@pytest.mark.parametrize("seed", range(4))
def test_undo_walks_back_through_any_review_and_redo_forward(faulty, seed):
    faulty.add_loose([*WASPS, "tap leaks a bit"])
    pick, steps = random.Random(seed), []
    first_cards = {queue: faulty.summaries(queue) for queue in ("reassign", "merge", "split")}
    while len(steps) < 16:
        before, last = faulty.everything(), faulty.last_change
        act(faulty, pick)
        if faulty.last_change != last:
            steps.append((faulty.last_change, before, faulty.everything()))
    for change, before, _ in reversed(steps):
        faulty.reverse(change)
        assert faulty.everything() == before
    run_jobs()
    assert {queue: faulty.summaries(queue) for queue in first_cards} == first_cards
    for change, _, after in steps:
        faulty.reverse(faulty.project.changes.get(reverses=change))
        assert faulty.everything() == after
    assert not faulty.project.jobs.filter(state="failed").exists()


@pytest.mark.parametrize("seed", range(4))
def test_undoing_in_any_order_leaves_no_loose_ends(faulty, seed):
    pick, project, start = random.Random(seed), faulty.project, faulty.last_change.pk
    for _ in range(30):
        reversible = list(project.changes.filter(pk__gt=start, reversed_by=None))
        if reversible and pick.random() < 0.45:
            faulty.reverse(pick.choice(reversible))
        else:
            act(faulty, pick)
        assert not Phrase.objects.of(project).filter(group__live=False).exists()
        assert {name for link in faulty.links() for name in link} <= set(faulty.grouping())
        assert len(faulty.links()) == len(set(faulty.links()))
        for group in Group.objects.of(project):
            assert group.size == group.phrases.filter(live=True).count()
            assert len(faulty.verdicts(group.name)) <= 1
    assert not project.jobs.filter(state="failed").exists()
