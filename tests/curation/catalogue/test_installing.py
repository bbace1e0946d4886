import gzip
import json
import time
from dataclasses import replace

import pytest
from django.db import connection

from curation.catalogue import installing
from curation.jobs.models import Job, State
from ontologies.models import Release
from tests.curation.catalogue.hosts import REGISTRY, reply
from tests.curation.workshop import ONTOLOGY, notices, run_jobs


@pytest.fixture(autouse=True)
def no_download_is_left(registry, settings):
    yield
    assert not list(settings.CACHE_FOLDER.glob("catalogue/download*"))


def limit(monkeypatch, **limits):
    monkeypatch.setattr(installing, "LIMITS", replace(installing.LIMITS, **limits))


def test_a_click_installs_and_leads_on_to_the_branch(shopper):
    waiting = shopper.click().url
    assert "Waiting its turn" in shopper.client.get(waiting).text
    run_jobs()
    branches = shopper.client.get(waiting).url
    assert branches in shopper.open().text
    shopper.client.post(branches, {"branch": "T:1"})
    assert (shopper.target.release.live_count, shopper.target.branch) == (8, "T:1")


def test_clicking_again_makes_no_second_job_or_release(shopper, registry):
    assert shopper.click().url == shopper.click().url
    run_jobs()
    assert registry.paths == [REGISTRY, "/t.obo"]
    assert shopper.install().result == Release.objects.get().pk


@pytest.mark.parametrize(
    ("listed", "taken"), [("owl json obo", "obo"), ("owl json", "json"), ("obo.gz owl", "owl")]
)
def test_it_takes_the_preferred_format(shopper, registry, listed, taken):
    registry.publish(registry.record("t", "Tiny", listed.split()))
    shopper.install()
    assert registry.paths == [REGISTRY, f"/t.{taken}"]


def test_only_a_listed_id_with_a_file_starts_a_job(shopper, registry):
    registry.publish(registry.record("t", "Tiny", is_obsolete=True), registry.record("u", "U", []))
    for key in ("", "t", "u", f"{registry.url}/t.obo"):
        [notice] = notices(shopper.click(key, follow=True))
        assert notice.startswith("The catalogue")
    assert not Job.objects.exists()
    assert registry.paths == [REGISTRY]


def test_turned_off_it_contacts_nothing_even_for_a_waiting_job(shopper, settings, network):
    shopper.click()
    settings.CATALOGUE_URL, network.dialled = "", []
    assert "turned the catalogue off" in shopper.open().text
    assert "turned the catalogue off" in shopper.click(follow=True).text
    run_jobs()
    assert "turned the catalogue off" in Job.objects.get().error
    assert not network.dialled


@pytest.mark.parametrize(
    ("page", "message"),
    [
        (reply("", 404), "error 404 (Not Found)"),
        (reply(""), "t.obo"),
        (reply("<!doctype html><html><body>Moved</body></html>"), "t.obo"),
        (reply(json.dumps({"message": "Try later"})), "t.obo"),
        (reply(ONTOLOGY, headers={"Content-Length": 9999}), "broken or incomplete"),
        (reply(ONTOLOGY, headers={"Content-Encoding": "gzip"}), "broken or incomplete"),
        (reply(ONTOLOGY, headers={"Content-Encoding": "gzip, gzip"}), "did not ask for"),
        (reply("", headers={"Content-Length": 10**12}), "limit of 1 MB"),
        (reply("x" * 2**21, headers={"Content-Length": None}), "limit of 1 MB"),
        (reply(gzip.compress(b"x" * 2**21), headers={"Content-Encoding": "gzip"}), "limit of 1 MB"),
    ],
)
def test_a_bad_download_says_why_and_stores_nothing(shopper, registry, monkeypatch, page, message):
    limit(monkeypatch, megabytes=1)
    registry.pages["/t.obo"] = page
    job = shopper.install()
    assert message in job.error
    assert message in shopper.client.get(shopper.url("catalogue:installing", job.pk)).text
    assert not Release.objects.exists()


def test_a_compressed_answer_installs(shopper, registry):
    packed = gzip.compress(ONTOLOGY.encode())
    registry.pages["/t.obo"] = reply(packed, headers={"Content-Encoding": "gzip"})
    assert shopper.install().state == State.DONE


def trickle(start, then=lambda: None):
    def send(handler):
        handler.wfile.write(start)
        for _ in range(200):
            time.sleep(0.05)
            handler.wfile.write(b"x")
            then()

    return send


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nSlow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_trickle_runs_out_of_time(shopper, registry, monkeypatch, start):
    limit(monkeypatch, seconds=0.5)
    registry.pages["/t.obo"] = trickle(start)
    assert "took too long" in shopper.install().error


def test_a_silent_host_is_given_up(shopper, registry, monkeypatch):
    limit(monkeypatch, silent_seconds=0.1)
    registry.pages["/t.obo"] = lambda handler: time.sleep(1)
    assert "stopped answering" in shopper.install().error


def test_a_download_of_unknown_size_can_be_cancelled(shopper, registry):
    sent = []

    def cancel():
        sent.append(shopper.client.post(shopper.url("jobs:cancel", Job.objects.get().pk)))
        connection.close()

    registry.pages["/t.obo"] = trickle(b"HTTP/1.0 200 OK\r\n\r\n", cancel)
    assert shopper.install().state == State.CANCELLED
    assert len(sent) < 100


def test_a_download_shows_progress_and_can_be_cancelled(shopper, registry):
    def cancel_once_it_has_progress():
        if job := Job.objects.active().filter(done__gt=0).first():
            shopper.client.post(shopper.url("jobs:cancel", job.pk))
        connection.close()

    start = b"HTTP/1.0 200 OK\r\nContent-Length: 200\r\n\r\n"
    registry.pages["/t.obo"] = trickle(start, cancel_once_it_has_progress)
    job = shopper.install()
    assert (job.state, job.step, job.total) == (State.CANCELLED, "Downloading t.obo", 200)
    assert job.done < 200
    assert not Release.objects.exists()
