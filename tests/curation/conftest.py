import pytest
from django.test import Client

from curation.projects.models import Role, User
from curation.projects.services import project_create
from tests import household
from tests.curation.reviewing import Reviewer
from tests.curation.workshop import PHRASES, Workshop, run_jobs


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def owner(transactional_db):
    return User.objects.create_user("owner", password="warp and weft")


@pytest.fixture
def empty(owner):
    """The owner, in a project with nothing in it."""
    return Workshop(signed_in(owner), project_create(owner=owner, name="Ward notes"))


@pytest.fixture
def shop(empty):
    """The owner, in a project with phrases and an ontology. Its jobs are waiting."""
    empty.add_phrases(PHRASES)
    empty.add_ontology()
    return empty


@pytest.fixture
def teammate(shop):
    user = User.objects.create_user("teammate")
    shop.project.memberships.create(user=user, role=Role.CURATOR)
    return Workshop(signed_in(user), shop.project)


@pytest.fixture
def outsider(shop):
    user = User.objects.create_user("outsider")
    return Workshop(signed_in(user), project_create(owner=user, name="Elsewhere"))


@pytest.fixture
def blank(empty):
    return Reviewer(empty.client, empty.project)


@pytest.fixture
def house(blank):
    """Sound groups and an ontology, with the jobs done."""
    return _furnished(blank, household.GROUPS)


@pytest.fixture
def faulty(blank):
    return _furnished(blank, household.with_faults())


def _furnished(reviewer, groups):
    reviewer.add_phrases(household.table(groups))
    reviewer.add_ontology(household.ONTOLOGY, branch="", name="house.tsv")
    run_jobs()
    return reviewer
