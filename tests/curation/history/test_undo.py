import random

import pytest

from curation.concepts.models import Group, Phrase
from tests.curation.workshop import PHRASES, notices, run_jobs


def everything(shop):
    groups = Group.objects.of(shop.project).order_by("pk")
    return (
        list(groups.values_list("pk", "name", "size", "mentions", "lead")),
        list(Phrase.objects.of(shop.project).order_by("pk").values_list("pk", "group", "count")),
        list(
            shop.target.decisions.standing().order_by("pk").values_list("group", "verdict", "term")
        ),
    )


def act(shop, pick):
    name = pick.choice(sorted(shop.grouping()))
    group, term = shop.group(name), pick.choice(["T:2", "T:3", "T:4"])
    texts = sorted(Phrase.objects.of(shop.project).values_list("text", flat=True))
    fresh = f"new {pick.random()}"
    actions = [
        lambda: shop.decide(name, pick.choice(["match", "reject", "withdraw"]), term),
        lambda: shop.decide(name, "match", term, add=True),
        lambda: shop.decide(name, pick.choice(["no_term", "unsure"])),
        lambda: shop.move(pick.sample(texts, 2), to=group.pk),
        lambda: shop.move(pick.sample(texts, 1), name=fresh),
        lambda: shop.add_phrases(f"{PHRASES}hot,high fever,1,{fresh}\nspots,{fresh},2,east\n"),
        lambda: shop.client.post(shop.url("concepts:remove", group.pk)),
        lambda: shop.client.post(
            shop.url("concepts:edit", group.pk), {"name": fresh, "seen": group.revision}
        ),
    ]
    pick.choice(actions)()


@pytest.mark.parametrize("seed", range(4))
def test_undo_walks_back_through_any_work_and_redo_forward(shop, seed):
    pick, steps = random.Random(seed), []
    while len(steps) < 12:
        before, last = everything(shop), shop.last_change
        act(shop, pick)
        if shop.last_change != last:
            steps.append((shop.last_change, before, everything(shop)))
    for change, before, _ in reversed(steps):
        shop.reverse(change)
        assert everything(shop) == before
    for change, _, after in steps:
        shop.reverse(shop.project.changes.get(reverses=change))
        assert everything(shop) == after


@pytest.mark.parametrize("seed", range(4))
def test_undoing_in_any_order_never_strands_a_phrase_or_mixes_verdicts(shop, seed):
    pick, start = random.Random(seed), shop.last_change.pk
    for _ in range(30):
        reversible = list(shop.project.changes.filter(pk__gt=start, reversed_by=None))
        if reversible and pick.random() < 0.5:
            shop.reverse(pick.choice(reversible))
        else:
            act(shop, pick)
        assert not Phrase.objects.of(shop.project).filter(group__live=False).exists()
        for group in Group.objects.of(shop.project):
            assert group.size == group.phrases.filter(live=True).count()
            verdicts = shop.verdicts(group.name)
            assert len({verdict for verdict, _ in verdicts} - {"reject"}) <= 1
            assert len({term for _, term in verdicts}) == len(verdicts)


def test_undo_is_refused_and_names_the_changes_that_depend_on_it(shop):
    imported = shop.project.changes.earliest("pk")
    shop.decide("hot", "match", "T:4")
    assert "depend on it: Matched “hot” to fever" in notices(shop.reverse(imported))[-1]
    shop.reverse()
    shop.reverse(imported)
    assert shop.grouping() == {}


def test_undo_brings_back_members_status_and_candidates(shop):
    shop.decide("dry cough", "unsure")
    run_jobs("short")
    before = shop.card("dry cough")
    shop.move(["dry cough", "tickly cough"], name="Coughs")
    run_jobs("short")
    shop.reverse()
    run_jobs("short")
    assert len(before["shown"]) > 1
    assert [shop.card("dry cough")[part] for part in ("row", "shown")] == [
        before["row"],
        before["shown"],
    ]
    assert "Coughs" not in shop.grouping()


def test_undo_does_not_leave_two_groups_with_one_name(shop):
    group = shop.group("hot")
    shop.client.post(shop.url("concepts:edit", group.pk), {"name": "warm", "seen": group.revision})
    renamed = shop.last_change
    shop.client.post(shop.url("concepts:create"), {"name": "hot"})
    assert "Created the group “hot”" in notices(shop.reverse(renamed))[-1]
    assert {"hot", "warm"} <= set(shop.grouping())


def test_history_filters_by_person_and_kind(shop, teammate):
    teammate.decide("hot", "no_term")
    for view in ({"person": shop.last_change.actor_id}, {"kind": "decision"}, {"q": "no term"}):
        page = shop.client.get(shop.url("history:history"), view).context["page"]
        assert [str(change) for change in page] == ["Found no term for “hot”"]
