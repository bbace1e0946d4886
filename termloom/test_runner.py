"""Make `manage.py test` run pytest."""

import subprocess
import sys
from collections.abc import Sequence


class PytestRunner:
    def __init__(self, failfast: bool = False, **options: object) -> None:
        self.flags = ["--exitfirst"] if failfast else []

    def run_tests(self, labels: Sequence[str]) -> int:
        # In its own process, since this one has already loaded the real installation's settings.
        return subprocess.call([sys.executable, "-m", "pytest", *self.flags, *labels])
