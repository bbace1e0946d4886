from typing import Any

from django.core.management.commands import runserver

from termloom.server import serve


class Command(runserver.Command):
    help = "Start Termloom with its sockets and workers, and restart it when the code changes."

    port: str

    def inner_run(self, *args: Any, **options: Any) -> None:
        serve(port=int(self.port), open_browser=False)
