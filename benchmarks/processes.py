"""Time a command as a whole process, with a home folder of its own."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

PEERS = Path(__file__).resolve().parent / "peers"
TERMLOOM = str(Path(sys.executable).with_name("termloom"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(command: Sequence[str | Path], folder: Path) -> Cost:
    environment = os.environ | {"TERMLOOM_HOME": str(folder / "home")}
    with tempfile.TemporaryFile() as log:
        started = time.monotonic()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - started
        if status:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read().decode(errors='replace')}")
    return Cost(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


def summarise(costs: dict[str, list[Cost]]) -> dict[str, Cost]:
    """Print and return each command's median time and highest peak."""
    found = {}
    for name, runs in costs.items():
        seconds = statistics.median(run.seconds for run in runs)
        found[name] = Cost(seconds, max(run.megabytes for run in runs))
        each = ", ".join(f"{run.seconds:.1f}" for run in runs)
        print(f"{name:24}{seconds:7.1f} s{found[name].megabytes:7.0f} MB   runs: {each}")
    return found


def limits_hold(checks: Sequence[tuple[str, float, float]]) -> bool:
    for name, value, limit in checks:
        print(f"{name}: {value:.2f} (limit {limit}) {'holds' if value <= limit else 'MISSED'}")
    return all(value <= limit for _, value, limit in checks)
