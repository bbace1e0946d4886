"""Run the web server and its workers on this machine."""

import contextlib
import socket
import subprocess
import sys
import threading
import time
import webbrowser

import uvicorn
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from filelock import FileLock, Timeout

from curation.jobs.models import Queue
from curation.jobs.services import jobs_resume
from curation.projects.accounts import owner_setup_path
from ontologies.errors import InputError

HOST = "127.0.0.1"
USUAL_PORT = 8000
GROUP = None if sys.platform == "win32" else 0


def serve(*, port: int | None, open_browser: bool) -> None:
    try:
        lock = FileLock(settings.HOME / "server.lock").acquire(timeout=3)
    except Timeout:
        raise InputError(f"Termloom is already running on the data in {settings.HOME}.") from None
    with lock, _listen(port) as listener:
        call_command("migrate", verbosity=0)
        call_command("clearsessions")
        jobs_resume()  # The lock shows that no worker is left from the last run.
        setup_path = owner_setup_path()
        connection.close()
        for queue in Queue:
            threading.Thread(target=_supervise_worker, args=[queue], daemon=True).start()

        address = f"http://{HOST}:{listener.getsockname()[1]}"
        print(f"Termloom is running at {address}/ (Ctrl C stops it).")
        print(f"Your work is stored in {settings.HOME}")
        if setup_path:
            print(f"Create your account with this one-time link:\n\n    {address}{setup_path}\n")
        sys.stdout.flush()
        if open_browser:
            page = address + (setup_path or "/")
            threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()
        config = uvicorn.Config(
            settings.ASGI_APPLICATION.replace(".application", ":application"),
            lifespan="off",
            log_level="error",  # An access log would hold searched phrases and the owner's link.
            timeout_graceful_shutdown=3,
        )
        uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with contextlib.suppress(OSError):
            return _listen(USUAL_PORT)
    try:
        listener = socket.create_server((HOST, port or 0))
    except (OSError, OverflowError) as error:
        raise OSError(f"Port {port} cannot be used: {error}. Choose one with --port.") from None
    # Without this, each answer waits 40 ms for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _supervise_worker(queue: Queue) -> None:
    """Keep one worker alive. It ends when its input closes, that is, when this process ends."""
    command = [sys.executable, "-P", "-m", "termloom", "manage", "worker", queue, "--supervised"]
    while True:
        # Its own group spares it Ctrl C. In its own session, Linux would ignore its low priority.
        with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=GROUP) as worker:
            worker.wait()
        time.sleep(1)
