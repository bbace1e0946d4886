"""Stream one URL into a file, within limits, checking each redirect before it is followed."""

import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import IO

import httpx

from curation.catalogue.addresses import FetchError, Route, route_to
from models_ml.progress import Progress, ignore_progress

REDIRECT_LIMIT = 8
CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Limits:
    megabytes: int
    seconds: float
    silent_seconds: float


def fetch(
    address: str, into: IO[bytes], limits: Limits, progress: Progress = ignore_progress
) -> None:
    """Write what the address serves, or raise FetchError."""
    deadline = time.monotonic() + limits.seconds
    host, previous = "The server", None
    try:
        url = httpx.URL(address)
        for _ in range(REDIRECT_LIMIT + 1):
            progress(0, 0)  # A cancelled job contacts no further host.
            route = route_to(url, after=previous)
            host, previous = route.url.host, route.url
            with _client(route, limits, deadline) as client, closing(_ask(client, route)) as reply:
                if not reply.has_redirect_location:
                    _check_reply(reply, host)
                    return _save(reply, into, limits, progress)
                url = route.url.join(reply.headers["Location"])
    except (httpx.InvalidURL, ValueError) as error:
        raise FetchError("The address is not valid, so Termloom did not follow it.") from error
    except httpx.HTTPError as error:
        trouble = "took too long" if time.monotonic() >= deadline else _trouble(error)
        raise FetchError(f"{host} {trouble}.") from error
    raise FetchError(f"The address redirects more than {REDIRECT_LIMIT} times.")


@contextmanager
def _client(route: Route, limits: Limits, deadline: float) -> Iterator[httpx.Client]:
    """Each hop has its own, so that no cookie or connection passes from one host to the next."""
    if (seconds_left := deadline - time.monotonic()) <= 0:
        raise httpx.TimeoutException("No time is left")
    with httpx.Client(
        proxy=route.proxy,
        trust_env=False,
        verify=httpx.create_ssl_context(),  # This one heeds SSL_CERT_FILE.
        timeout=httpx.Timeout(limits.silent_seconds, connect=CONNECT_SECONDS),
        headers={"User-Agent": "Termloom", "Accept-Encoding": "gzip"},
    ) as client:
        # httpx times each read alone, which a trickle of headers or content never trips.
        alarm = threading.Timer(seconds_left, client.close)
        alarm.daemon = True
        alarm.start()
        try:
            yield client
        finally:
            alarm.cancel()


def _ask(client: httpx.Client, route: Route) -> httpx.Response:
    """Connect to an address that was checked, but expect the certificate of the host's name."""
    failure: httpx.HTTPError = httpx.ConnectError("No address answers")
    for host in route.hosts:
        if client.is_closed:
            break
        request = client.build_request(
            "GET",
            route.url.copy_with(host=host),
            headers={"Host": route.url.netloc.decode()},
            extensions={"sni_hostname": route.url.raw_host.decode()},
        )
        try:
            return client.send(request, stream=True)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            failure = error
    raise failure


def _check_reply(reply: httpx.Response, host: str) -> None:
    if (status := reply.status_code) != httpx.codes.OK:
        meaning = httpx.codes.get_reason_phrase(status) or "unknown"
        raise FetchError(f"{host} answered with error {status} ({meaning}).")
    # Layers of compression could fill the memory before a byte of them is counted.
    if reply.headers.get("Content-Encoding", "").lower() not in ("", "identity", "gzip"):
        raise FetchError(f"{host} compressed the file in a way that Termloom did not ask for.")


def _save(reply: httpx.Response, into: IO[bytes], limits: Limits, progress: Progress) -> None:
    most = limits.megabytes * 10**6
    too_large = FetchError(f"The file is larger than the limit of {limits.megabytes:,} MB.")
    if (stated := int(reply.headers.get("Content-Length", 0))) > most:
        raise too_large
    written, reported_at = 0, time.monotonic()
    for chunk in reply.iter_bytes():
        if (written := written + len(chunk)) > most:
            raise too_large
        into.write(chunk)
        if stated:
            progress(reply.num_bytes_downloaded, stated)
        elif time.monotonic() - reported_at > 1:  # No share to show, but a cancellation to hear of.
            progress(0, 0)
            reported_at = time.monotonic()


def _trouble(error: httpx.HTTPError) -> str:
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    if cause:
        return "has a certificate that this machine does not trust"
    if isinstance(error, httpx.ProxyError):
        return "was refused by the proxy"
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
        return "could not be reached. Check the internet connection"
    if isinstance(error, httpx.TimeoutException):
        return "stopped answering"
    return "sent a broken or incomplete answer"
