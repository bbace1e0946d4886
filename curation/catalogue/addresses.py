"""Decide whether the catalogue may ask for a URL, and by which route."""

import socket
import urllib.request
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx
from django.conf import settings

from ontologies.errors import InputError

NAT64 = ip_network("64:ff9b::/96")


class FetchError(InputError):
    """A request that was refused here, or that failed."""


@dataclass(frozen=True)
class Route:
    url: httpx.URL
    hosts: tuple[str, ...]  # Where to connect, in order of preference.
    proxy: str | None


def route_to(url: httpx.URL, *, after: httpx.URL | None = None) -> Route:
    """Check one request. `after` is the URL that redirected to it."""
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise FetchError("The address is not a web address, so Termloom did not follow it.")
    if url.scheme == "http" and (not _is_registrys(url) or (after and after.scheme == "https")):
        if url.port:  # Only the usual port has a known secure twin.
            raise FetchError(f"{url.host} is not offered over HTTPS, so Termloom did not ask it.")
        url = url.copy_with(scheme="https")
    name, proxy = url.raw_host.decode(), _proxy_for(url)
    if _is_registrys(url):  # The administrator chose it, and it may well be a private mirror.
        return Route(url, (name,), proxy)
    addresses = _resolve(name)
    if not all(map(is_public, addresses)):
        raise FetchError(f"{url.host} is not a public host, so Termloom did not contact it.")
    # A proxy looks the name up again. If it is told of a private host, that host lacks the
    # name's certificate, so it is never sent the request.
    return Route(url, (name,) if proxy else addresses, proxy)


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        # These forms lead to the IPv4 address inside them.
        translated = IPv4Address(address.packed[-4:]) if address in NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(str(inner))
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


def _is_registrys(url: httpx.URL) -> bool:
    registry = httpx.URL(settings.CATALOGUE_URL)
    return (url.scheme, url.host, url.port) == (registry.scheme, registry.host, registry.port)


def _resolve(name: str) -> tuple[str, ...]:
    try:
        found = socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)
    except OSError as error:
        raise FetchError(f"{name} could not be found. Check the internet connection.") from error
    return tuple(dict.fromkeys(str(address[0]) for *_, address in found))


def _proxy_for(url: httpx.URL) -> str | None:
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    is_local = url.host in ("localhost", "127.0.0.1", "::1")
    if not proxy or is_local or urllib.request.proxy_bypass(url.host):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    if not proxy.startswith(("http://", "https://")):
        raise FetchError("The proxy that is set up here is not an HTTP proxy.")
    return proxy
