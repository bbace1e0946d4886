"""These walk every URL, so a new page is covered from the day that it is added."""

import re
import uuid

from django.test import Client
from django.urls import URLResolver, get_resolver

from curation.projects.models import Role
from tests.curation.workshop import PHRASES


def routes(patterns=None, prefix="/"):
    for entry in patterns or get_resolver().url_patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern)


def urls_of(shop, *, in_project):
    ids = {
        "project_id": in_project.pk,
        "target_id": shop.target.pk,
        "release_id": shop.target.release_id,
        "group_id": shop.group("hot").pk,
        "change_id": shop.last_change.pk,
        "job_id": shop.project.jobs.earliest("pk").pk,
        "upload_id": uuid.UUID(shop.preview(PHRASES).split("/")[-2]),
    }
    return {
        route: re.sub(r"<\w+:(\w+)>", lambda found: str(ids.get(found[1], 1)), route)
        for route in routes()
        if "project_id" in route
    }


def test_an_outsider_finds_no_page_of_the_project(shop, outsider):
    urls = urls_of(shop, in_project=shop.project).values()
    assert len(urls) > 30
    for url in urls:
        assert outsider.client.get(url).status_code == 404, url
        assert outsider.client.post(url).status_code == 404, url


def test_ids_from_another_project_find_nothing_in_ones_own(shop, outsider):
    for route, url in urls_of(shop, in_project=outsider.project).items():
        if route.count("<") > 1:
            assert outsider.client.post(url).status_code == 404, url


def test_every_other_page_needs_a_sign_in(shop):
    public = ("/healthz", "/set-up/", "/sign-in/")
    others = [route for route in routes() if "<" not in route and not route.startswith(public)]
    for url in [*others, *urls_of(shop, in_project=shop.project).values()]:
        assert Client().get(url).url.startswith("/sign-in/"), url


def test_a_viewer_reads_but_changes_nothing(shop, teammate):
    shop.project.memberships.filter(user__username="teammate").update(role=Role.VIEWER)
    assert teammate.card("hot")["row"]["name"] == "hot"
    for url in urls_of(shop, in_project=shop.project).values():
        assert teammate.client.post(url).status_code == 403, url


def test_no_page_fails_on_an_empty_or_odd_request(shop):
    odd = dict.fromkeys(("q", "id", "page", "group", "target", "sort", "show", "name"), "9" * 30)
    for route, url in urls_of(shop, in_project=shop.project).items():
        for response in (shop.client.get(url), shop.client.get(url, odd)):
            assert response.status_code < 500, url
        if "remove" not in route and "reverse" not in route:
            assert shop.client.post(url).status_code < 500, url
