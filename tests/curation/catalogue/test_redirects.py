"""Names are resolved by a mock, and `network` lets no connection leave the tests' own servers."""

import socket

import pytest

from curation.catalogue.addresses import is_public
from curation.catalogue.fetching import REDIRECT_LIMIT
from curation.jobs.models import State
from tests.curation.catalogue.conftest import STAND_IN
from tests.curation.catalogue.hosts import REGISTRY, Host, redirect, reply

PRIVATE = "127.0.0.1 10.0.0.7 192.168.0.7 169.254.0.7 100.64.0.7 0.0.0.0 224.0.0.7 ::1 fe80::7"
PRIVATE += " fd00::7 fec0::7 ::ffff:10.0.0.7 64:ff9b::a00:7 2002:a00:7:: ::10.0.0.7"


def elsewhere(network, registry):
    return [address for address in network.dialled if address != registry.server_address]


def test_a_listed_address_is_asked_over_https_by_its_name(shopper, registry, publisher, network):
    product = {"id": "t.obo", "ontology_purl": "http://files.test/obo/t.obo"}
    registry.publish(registry.record("t", "Tiny", products=[product]))
    publisher.pages["/obo/t.obo"] = redirect("../t.obo")
    assert shopper.install().state == State.DONE
    assert elsewhere(network, registry) == [(STAND_IN, 443)] * 2
    assert [headers["Host"] for _, headers in publisher.requests] == ["files.test"] * 2


def test_a_name_with_any_private_address_is_refused(shopper, registry, publisher, network):
    registry.pages["/t.obo"] = redirect("https://files.test/t.obo")
    for address in PRIVATE.split():
        network.names["files.test"] = [STAND_IN, address]
        assert "files.test is not a public host" in shopper.install().error, address
    assert not elsewhere(network, registry)


def test_ordinary_addresses_are_public():
    assert all(map(is_public, ["100.128.0.7", "2600::7", "64:ff9b::6480:7"]))


def test_a_later_hop_is_checked_too(shopper, registry, publisher, network):
    network.names["inside.test"] = ["10.0.0.7"]
    registry.pages["/t.obo"] = redirect("https://files.test/t.obo")
    publisher.pages["/t.obo"] = redirect("https://inside.test/t.obo")
    assert "inside.test is not a public host" in shopper.install().error
    assert elsewhere(network, registry) == [(STAND_IN, 443)]


def test_the_registrys_own_redirects_are_checked(shopper, registry, network):
    network.names["inside.test"] = ["10.0.0.7"]
    registry.pages[REGISTRY] = redirect("https://inside.test/")
    assert "inside.test is not a public host" in shopper.open().text
    assert not elsewhere(network, registry)


def test_another_port_of_the_registrys_host_is_not_trusted(shopper, registry, publisher, network):
    registry.pages["/t.obo"] = redirect(f"{publisher.url}/t.obo")
    assert "not a public host" in shopper.install().error
    assert not elsewhere(network, registry)


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ("file:///no/such/t.obo", "not a web address"),
        ("ftp://files.test/t.obo", "not a web address"),
        ("https://files.test:99999/", "not a web address"),
        ("http://files.test:8080/t.obo", "not offered over HTTPS"),
        ("https://unknown.test/t.obo", "unknown.test could not be found"),
        ("https://files.test:port/", "broken"),
    ],
)
def test_an_odd_redirect_is_not_followed(shopper, registry, network, location, message):
    registry.pages["/t.obo"] = redirect(location)
    assert message in shopper.install().error
    assert not elsewhere(network, registry)


def test_https_never_falls_back_to_http(shopper, registry, publisher, network):
    registry.pages["/t.obo"] = redirect("https://files.test/a")
    publisher.pages["/a"] = redirect("http://files.test/b")
    publisher.pages["/b"] = redirect(f"{registry.url}/c")
    assert "not offered over HTTPS" in shopper.install().error
    assert elsewhere(network, registry) == [(STAND_IN, 443)] * 2
    assert "/c" not in registry.paths


def test_a_loop_ends(shopper, registry):
    registry.pages["/t.obo"] = redirect("/t.obo")
    assert "redirects more than" in shopper.install().error
    assert registry.paths.count("/t.obo") == REDIRECT_LIMIT + 1


def test_it_connects_to_what_it_checked(shopper, registry, publisher, network, monkeypatch):
    answers = iter([["203.0.113.6", STAND_IN], ["10.0.0.7"]])
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", (a, 0)) for a in next(answers)]
    )
    registry.pages["/t.obo"] = redirect("https://files.test/t.obo")
    assert shopper.install().state == State.DONE
    assert elsewhere(network, registry) == [("203.0.113.6", 443), (STAND_IN, 443)]


def test_the_certificate_must_be_the_names(shopper, registry, publisher, network):
    network.names["other.test"] = [STAND_IN]
    registry.pages["/t.obo"] = redirect("https://other.test/t.obo")
    assert "other.test has a certificate" in shopper.install().error
    assert not publisher.requests


def test_a_proxy_is_asked_only_for_public_hosts(shopper, registry, publisher, network, monkeypatch):
    with Host() as proxy:
        network.ports[proxy.server_address] = proxy.server_port
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        proxy.pages["files.test:443"] = reply("", 403)
        network.names["inside.test"] = ["10.0.0.7"]
        registry.pages["/t.obo"] = redirect("https://inside.test/t.obo")
        assert "not a public host" in shopper.install().error
        registry.pages["/t.obo"] = redirect("https://files.test/t.obo")
        assert "refused by the proxy" in shopper.install().error
        monkeypatch.setenv("NO_PROXY", "files.test")
        assert shopper.install().state == State.DONE
        assert proxy.paths == ["files.test:443"]


def test_a_download_passes_through_a_proxy(shopper, registry, publisher, network, monkeypatch):
    def tunnel(handler):
        reply("")(handler)
        secured = publisher.socket.context.wrap_socket(handler.connection, server_side=True)
        with secured:
            publisher.finish_request(secured, handler.client_address)

    with Host() as proxy:
        network.ports[proxy.server_address] = proxy.server_port
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        proxy.pages["files.test:443"] = tunnel
        registry.pages["/t.obo"] = redirect("https://files.test/t.obo")
        assert shopper.install().state == State.DONE
        assert elsewhere(network, registry) == [proxy.server_address]
