import os
import shutil
import socket
import subprocess
import urllib.request
from types import SimpleNamespace

import pytest

from curation.catalogue import addresses
from tests.curation.catalogue.hosts import REGISTRY, Host, Shopper, reply
from tests.curation.workshop import ONTOLOGY
from tests.prerequisites import lacking

STAND_IN = "203.0.113.7"  # Reserved for documentation. `publisher` has it pass for public.


@pytest.fixture(autouse=True)
def network(monkeypatch):
    """Answer lookups from `names`, and connect only where `ports` leads to a test's own server."""
    network = SimpleNamespace(names={"127.0.0.1": ["127.0.0.1"]}, ports={}, dialled=[])

    def resolve(name, *arguments, **options):
        if name not in network.names:
            raise socket.gaierror
        return [(0, 0, 0, "", (address, 0)) for address in network.names[name]]

    def connect(address, timeout=None, **options):
        network.dialled.append(address)
        if address not in network.ports:
            raise ConnectionRefusedError
        connection = socket.socket()
        connection.settimeout(timeout)
        connection.connect(("127.0.0.1", network.ports[address]))
        return connection

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket, "create_connection", connect)
    monkeypatch.setattr(urllib.request, "getproxies", urllib.request.getproxies_environment)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return network


@pytest.fixture
def registry(network, settings, tmp_path):
    with Host() as host:
        network.ports[host.server_address] = host.server_port
        settings.CATALOGUE_URL, settings.CACHE_FOLDER = host.url + REGISTRY, tmp_path / "cache"
        licence = {"label": "CC BY 4.0", "url": "https://licences.test/by"}
        host.publish(host.record("t", "Tiny symptoms", license=licence))
        host.pages["/t.obo"] = reply(ONTOLOGY)
        yield host


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    if not shutil.which("openssl"):
        lacking("needs openssl on the PATH")
    path = tmp_path_factory.mktemp("tls") / "host.pem"
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -keyout host.key -out host.pem"
        " -subj /CN=files.test -addext subjectAltName=DNS:files.test"
    )
    subprocess.run(command.split(), cwd=path.parent, check=True, capture_output=True)
    return path


@pytest.fixture
def publisher(network, certificate, monkeypatch):
    """What Termloom takes for the public host https://files.test."""
    is_public = addresses.is_public
    monkeypatch.setattr(
        addresses, "is_public", lambda a: a.startswith("203.0.113.") or is_public(a)
    )
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with Host(certificate) as host:
        network.names["files.test"] = [STAND_IN]
        network.ports[STAND_IN, 443] = host.server_port
        host.pages["/t.obo"] = reply(ONTOLOGY)
        yield host


@pytest.fixture
def shopper(empty, registry):
    return Shopper(empty.client, empty.project)
