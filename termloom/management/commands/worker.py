import os
import sys
import threading
from typing import Any

from django.core.management import BaseCommand, CommandParser

from curation.jobs.models import Queue
from curation.jobs.worker import work


class Command(BaseCommand):
    help = "Run the jobs of one queue."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=Queue.values)
        parser.add_argument("--supervised", action="store_true", help="end when input closes")

    def handle(self, *args: Any, queue: str, supervised: bool, **options: Any) -> None:
        if supervised:
            threading.Thread(target=_end_with_supervisor, daemon=True).start()
        work(Queue(queue))


def _end_with_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)  # Jobs are written to be cut off at any point and run again.
