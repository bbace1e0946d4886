import pytest

from curation.projects.accounts import owner_setup_path
from curation.projects.models import User

pytestmark = pytest.mark.django_db


def account(name, password="warp and weft"):
    return {"username": name, "password1": password, "password2": password}


def test_the_link_creates_the_owner_once(client):
    link = owner_setup_path()
    assert client.post(link, account("ada")).url == "/"
    assert client.get("/").status_code == 200
    assert client.post(link, account("bob")).status_code == 404
    assert [user.username for user in User.objects.all()] == ["ada"]
    assert owner_setup_path() is None


def test_a_guessed_link_creates_nobody(client):
    assert client.post(f"/set-up/{'0' * 32}/", account("ada")).status_code == 404
    assert not User.objects.exists()


def test_a_common_password_is_refused(client):
    assert "too common" in client.post(owner_setup_path(), account("ada", "password")).text
    assert not User.objects.exists()


def test_before_the_first_account_the_page_points_to_the_link_without_giving_it(client):
    page = client.get("/", follow=True).text
    assert "one-time link" in page
    assert owner_setup_path() not in page


def test_healthz_needs_no_account(client):
    assert client.get("/healthz").text == "ok"
