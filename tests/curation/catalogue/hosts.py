"""Loopback servers that stand in for the registry and for publishers."""

import json
import ssl
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from curation.jobs.models import Job
from tests.curation.workshop import Workshop, run_jobs

REGISTRY = "/ontologies.jsonld"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        page = self.server.pages.get(self.path) or reply("", 404)
        with suppress(OSError):  # Termloom hangs up on what it refuses.
            page(self)

    def do_CONNECT(self):
        self.do_GET()

    def log_message(self, *arguments):
        pass


class Host(ThreadingHTTPServer):
    daemon_threads = False  # Closing then waits for them, so that none outlives its test.

    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.requests = {}, []
        self.url = f"http{'s' if certificate else ''}://127.0.0.1:{self.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            self.socket = context.wrap_socket(self.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    @property
    def paths(self):
        return [path for path, _ in self.requests]

    def record(self, key, title, suffixes=("obo",), **fields):
        products = [
            {"id": f"{key}.{suffix}", "ontology_purl": f"{self.url}/{key}.{suffix}"}
            for suffix in suffixes
        ]
        return {
            "id": key,
            "title": title,
            "activity_status": "active",
            "products": products,
        } | fields

    def publish(self, *records):
        self.pages[REGISTRY] = reply(json.dumps({"ontologies": records}))


def reply(content, status=200, headers=None):
    content = content.encode() if isinstance(content, str) else content

    def send(handler):
        handler.send_response(status)
        for name, value in ({"Content-Length": len(content)} | (headers or {})).items():
            if value is not None:
                handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(content)

    return send


def redirect(location):
    return reply("", 302, {"Location": location})


class Shopper(Workshop):
    def open(self, **query):
        return self.client.get(self.url("catalogue:catalogue"), query)

    def found(self, words=""):
        return [entry.id for entry, _ in self.open(q=words).context["rows"]]

    def click(self, key="t", **options):
        return self.client.post(self.url("catalogue:install"), {"ontology": key}, **options)

    def install(self, key="t"):
        """Click Install, run the job, and return it."""
        self.click(key)
        run_jobs()
        return Job.objects.latest("pk")
