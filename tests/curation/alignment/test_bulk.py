import pytest

from curation.alignment.bulk import bulk_estimate
from curation.alignment.examples import examples_of
from curation.alignment.measures import showings
from curation.alignment.models import Manner
from curation.projects.models import User
from tests import words
from tests.curation.workshop import ONTOLOGY, PHRASES, notices, run_jobs

WORDS = words.WORDS[:16]
EXTRA = {f"X:{word}": word for word in WORDS} | {"X:knee": "right knee pain in the morning"}


@pytest.fixture
def sure(empty):
    """Sixteen exact matches, one name of two terms, and one near match on the wrong side."""
    stanzas = "".join(f"\n[Term]\nid: {key}\nname: {label}\n" for key, label in EXTRA.items())
    stanzas += "".join(f'\n[Term]\nid: P:{n}\nname: p{n}\nsynonym: "PE" EXACT []\n' for n in (1, 2))
    empty.add_phrases("\n".join(["phrase", *WORDS, "PE", "left knee pain in the morning"]))
    empty.add_ontology(ONTOLOGY + stanzas, branch="")
    run_jobs()
    return empty


def post(shop, name, **fields):
    return shop.client.post(shop.target_url(name), fields, follow=True, HTTP_REFERER="/")


def review(shop):
    return shop.client.get(shop.target_url("bulk")).context


def sample(shop):
    return [row["name"] for row in shop.queue(show="sample")["rows"]]


def check_sample(shop, wrong=0):
    post(shop, "bulk_start", sure=80)
    names = sample(shop)
    for place, name in enumerate(names):
        shop.decide(name, *(["no_term"] if place < wrong else ["match", f"X:{name}"]))
    return names


def unread(shop):
    return {row["name"] for row in shop.queue(show="unread")["rows"]}


def test_it_lists_what_it_will_accept_and_leaves_out_doubtful_groups(sure):
    sure.decide("anchor", "reject", "X:anchor")
    sure.target.rankings.update(confidence=0.99)
    assert {ranking.group.name for ranking in review(sure)["rankings"]} == set(WORDS[1:])
    assert review(sure)["offer"]["errors"] == pytest.approx(0.15)
    assert sure.queue()["sure"] == 15


def test_nothing_is_accepted_until_the_sample_is_checked(sure):
    post(sure, "bulk_start")
    assert len(sample(sure)) == 6
    assert "First check the last 6" in notices(post(sure, "bulk_finish"))[-1]
    assert unread(sure) == set()


def test_errors_in_the_sample_correct_the_estimate(sure):
    check_sample(sure, wrong=4)
    estimate = review(sure)["estimate"]
    assert (estimate.right, estimate.wrong, estimate.count) == (2, 4, 10)
    assert estimate.stated < 0.5 < 2.5 < estimate.expected < estimate.at_worst
    assert estimate.is_worse_than_stated


def test_the_rest_is_accepted_once_and_one_undo_reverts_it(sure):
    checked = check_sample(sure)
    post(sure, "bulk_finish")
    assert unread(sure) == set(WORDS) - set(checked)
    assert "already" in notices(post(sure, "bulk_finish"))[-1]
    sure.post_json(sure.target_url("undo"))
    assert (unread(sure), sure.queue()["tally"]["match"]) == (set(), len(checked))


def test_a_group_that_changed_meanwhile_is_left_alone(sure):
    decided, moved, *others = sorted(set(WORDS) - set(check_sample(sure)))
    sure.decide(decided, "no_term")
    sure.move(["PE"], to=sure.group(moved).pk)
    post(sure, "bulk_finish")
    assert unread(sure) == set(others)


def test_unread_matches_neither_teach_nor_count_nor_export_as_manual(sure):
    checked = check_sample(sure)
    post(sure, "bulk_finish")
    assert {each.phrases[0] for each in examples_of(sure.target).values()} == set(checked)
    assert showings(sure.target) == []
    assert sure.export("sssom").count(b"ManualMappingCuration") == len(checked)
    assert sure.export("sssom").count(b"CompositeMatching") == 10
    assert sure.export("csv").count(b"Accepted unread") == 10


def test_reading_an_unread_match_makes_it_the_curators_own(sure):
    name = min(set(WORDS) - set(check_sample(sure)))
    post(sure, "bulk_finish")
    assert "data-unread" in sure.card(name)["html"]
    sure.decide(name, "match", f"X:{name}")
    assert sure.group(name).decisions.get(live=True).manner == Manner.SINGLE


def test_too_few_sure_matches_are_not_offered(empty):
    empty.add_phrases(PHRASES)
    empty.add_ontology()
    run_jobs()
    assert empty.queue()["sure"] == 0
    assert "too few" in notices(post(empty, "bulk_start"))[-1]


def test_a_teammates_unread_matches_do_not_check_the_sample(sure):
    post(sure, "bulk_start", sure=80)
    theirs = sure.target.bulks.get()
    theirs.actor = User.objects.create_user("teammate")
    theirs.save()
    read = check_sample(sure)
    post(sure, "bulk_finish")
    sampled = sure.project.groups.filter(pk__in=theirs.sample)
    assert bulk_estimate(theirs).right == sampled.filter(name__in=read).count()


def test_scores_left_by_another_method_are_never_sure(sure):
    sure.set_options(method="string")
    run_jobs()
    sure.set_options(method="")
    assert sure.queue()["sure"] == 0
    run_jobs()
    assert sure.queue()["sure"] == 16
