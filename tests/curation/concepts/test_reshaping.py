from tests.curation.workshop import notices, upload
from tests.household import GROUPS


def tree(shop, **view):
    rows = shop.client.get(shop.url("concepts:groups"), view).context["tree"]
    return [(row.group.name, row.depth) for row in rows]


def test_the_tree_lists_children_under_their_parents(house):
    house.put_under("mice", "mould")
    house.put_under("lost key", "mice")
    rows = tree(house)
    assert rows[rows.index(("mould", 0)) :][:3] == [("mould", 0), ("mice", 1), ("lost key", 2)]
    assert tree(house, q="key") == [("lost key", 0)]
    house.put_under("mice", None)
    assert house.links() == [("lost key", "mice")]


def test_no_edit_or_undo_closes_a_cycle(house):
    house.put_under("mice", "mould")
    house.put_under("lost key", "mice")
    assert "cannot lie under itself" in notices(house.put_under("mould", "lost key"))[-1]
    assert "cannot lie under itself" in notices(house.put_under("mould", "mould"))[-1]
    house.put_under("mice", None)
    lifting = house.last_change
    house.put_under("mould", "lost key")
    assert "cannot lie under itself" in notices(house.reverse(lifting))[-1]
    assert house.links() == [("lost key", "mice"), ("mould", "lost key")]


def test_a_merge_is_previewed_and_leaves_no_loose_ends(house):
    house.put_under("lost key", "mice")
    house.decide("mice", "match", "H:6")
    house.decide("mould", "match", "H:11")
    exported, old, before = house.export("sssom"), house.group("mice"), house.everything()
    preview = house.client.get(house.merge_url("mice", "mould")).context["consequences"]
    assert [(text.partition(".")[0], is_loss) for text, is_loss in preview] == [
        ("The match to mice is dropped", True),
        ("“lost key” goes under “mould”", False),
    ]
    house.merge("mice", "mould")
    merging = house.last_change
    assert house.links() == [("lost key", "mould")]
    assert house.verdicts("mould") == [("match", "H:11")]
    assert house.client.get(old.get_absolute_url()).url == house.group("mould").get_absolute_url()
    plan = house.client.get(upload(house.client, house.target_url("upload_mappings"), exported))
    assert plan.context["plan"].groups == []
    house.add_phrases("group,phrase\nmice,rats too\n")
    assert "rats too" in house.grouping()["mould"]
    house.reverse()
    house.reverse(merging)
    assert house.everything() == before


def test_merging_a_group_with_its_grandparent_closes_no_cycle(house):
    house.put_under("mice", "mould")
    house.put_under("lost key", "mice")
    house.merge("lost key", "mould")
    assert house.links() == [("mice", "mould")]


def test_a_merge_is_refused_if_its_preview_is_outdated(house):
    url, seen = house.merge_url("mice", "mould"), house.last_change.pk
    house.decide("mice", "match", "H:6")
    assert "changed meanwhile" in notices(house.client.post(url, {"seen": seen}, follow=True))[-1]


def test_a_split_puts_the_new_group_beside_the_old_and_never_empties_it(house):
    house.put_under("mice", "mould")
    house.decide("mice", "match", "H:6")
    assert "Leave at least one" in notices(house.split("mice", GROUPS["mice"], "All"))[-1]
    house.split("mice", GROUPS["mice"][:2], "Some")
    assert house.links() == [("Some", "mould"), ("mice", "mould")]
    assert (house.verdicts("Some"), house.verdicts("mice")) == ([], [("match", "H:6")])


def test_removing_an_empty_parent_lifts_its_children(house):
    house.client.post(house.url("concepts:set_parent", house.group("mice").pk), {"name": "Pests"})
    house.put_under("Pests", "mould")
    house.client.post(house.url("concepts:remove", house.group("Pests").pk))
    assert house.links() == [("mice", "mould")]


def test_in_a_merge_a_match_wins_over_unsure(house):
    house.decide("mice", "match", "H:6")
    house.decide("mould", "unsure")
    house.merge("mice", "mould")
    assert house.verdicts("mould") == [("match", "H:6")]
