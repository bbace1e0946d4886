from tests.curation.workshop import notices


def test_phrases_move_and_the_emptied_group_goes(shop):
    shop.move(["high fever"], to=shop.group("spots").pk)
    assert shop.grouping() == {
        "dry cough": ["dry cough", "tickly cough"],
        "spots": ["high fever", "rash on the skin"],
    }
    assert shop.group("spots").mentions == 5


def test_an_emptied_group_stays_if_it_holds_a_decision(shop):
    shop.decide("hot", "match", "T:4")
    shop.move(["high fever"], name="warm")
    assert shop.grouping()["hot"] == []
    assert shop.verdicts("hot") == [("match", "T:4")]


def test_select_all_moves_exactly_what_the_filter_finds_and_one_undo_restores_it(empty):
    empty.add_phrases("phrase\n" + "".join(f"itch {n}\nache {n}\n" for n in range(120)))
    before = empty.grouping()
    assert len(empty.client.get(empty.url("concepts:groups"), {"q": "itch"}).context["rows"]) == 50
    fields = {"everything": "on", "total": 120, "name": "Itch"}
    empty.client.post(empty.url("concepts:move") + "?q=itch", fields)
    assert empty.grouping()["Itch"] == sorted(f"itch {n}" for n in range(120))
    empty.reverse()
    assert empty.grouping() == before


def test_select_all_is_refused_if_the_filter_now_finds_others(shop):
    before = shop.grouping()
    fields = {"everything": "on", "total": 3, "name": "All"}
    response = shop.client.post(shop.url("concepts:move"), fields, follow=True)
    assert "changed meanwhile" in notices(response)[-1]
    assert shop.grouping() == before


def test_a_name_that_is_taken_is_refused(shop):
    response = shop.client.post(shop.url("concepts:create"), {"name": "hot"}, follow=True)
    assert notices(response)[-1] == "There is already a group called “hot”."
    assert len(shop.grouping()) == 3


def test_the_second_of_two_renames_is_refused(shop, teammate):
    group = shop.group("hot")
    url = shop.url("concepts:edit", group.pk)
    shop.client.post(url, {"name": "Fever", "seen": group.revision})
    response = teammate.client.post(url, {"name": "Heat", "seen": group.revision}, follow=True)
    assert "is now called “Fever”" in notices(response)[-1]
    assert shop.group("Fever").pk == group.pk


def test_only_an_empty_group_can_be_removed(shop):
    shop.client.post(shop.url("concepts:create"), {"name": "spare"})
    for name in ("spare", "hot"):
        shop.client.post(shop.url("concepts:remove", shop.group(name).pk))
    assert set(shop.grouping()) == {"dry cough", "hot", "spots"}


def test_search_ignores_case_and_accents(empty):
    empty.add_phrases("phrase\nÜbelkeit am Morgen\ncough\n")
    page = empty.client.get(empty.url("concepts:groups"), {"q": "morgen ubel"})
    assert [group.name for group in page.context["groups"]] == ["Übelkeit am Morgen"]
