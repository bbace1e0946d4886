"""What work is expected to take, whether the machine can bear it, and how far it has come."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from models_ml.progress import Progress
from ontologies.errors import InputError

MAX_SECONDS = 3600
# Where cgroups 2 and 1 give the memory of a container.
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
REPORT_EVERY = 0.5  # Seconds.
STEPS = 1000


class Cost(NamedTuple):
    seconds: float = 0  # On one ordinary core.
    kept: float = 0  # Bytes that stay in use.
    scratch: float = 0  # Bytes that are freed when the step ends.


def total_cost(costs: Iterable[Cost]) -> Cost:
    seconds, kept, scratch = zip(Cost(), *costs, strict=True)
    return Cost(sum(seconds), sum(kept), max(scratch))


def machine_memory() -> float:
    """Return the bytes that a process can have, or infinity if the system does not tell."""
    limits = [float("inf")]
    with suppress(AttributeError, ValueError, OSError):  # Windows has no sysconf.
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for path in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # Absent, or "max".
            limits.append(int(Path(path).read_text()))
    return min(limits)


def check_cost(cost: Cost, *, subject: str, advice: str) -> None:
    needed, memory = cost.kept + cost.scratch, machine_memory()
    if needed > memory:
        reason = f"{needed / 1e9:,.1f} GB of memory, and this machine has {memory / 1e9:,.1f} GB"
    elif cost.seconds > MAX_SECONDS:
        reason = f"{cost.seconds / 60:,.0f} minutes to train, and the limit is {MAX_SECONDS // 60}"
    else:
        return
    raise InputError(f"{subject} would need about {reason}. {advice}")


class Meter:
    """Reports many steps as one piece of work, each in proportion to its expected time."""

    def __init__(self, progress: Progress, cost: Cost) -> None:
        self._progress, self._total = progress, cost.seconds or 1
        self._begun = self._due = 0.0

    def step(self, cost: Cost) -> Progress:
        start = self._begun
        self._begun += cost.seconds

        def report(done: int, total: int) -> None:
            if time.monotonic() >= self._due:
                self._due = time.monotonic() + REPORT_EVERY
                share = (start + cost.seconds * done / total) / self._total
                self._progress(min(int(share * STEPS), STEPS), STEPS)

        report(0, 1)
        return report

    def finish(self) -> None:
        self._progress(STEPS, STEPS)
