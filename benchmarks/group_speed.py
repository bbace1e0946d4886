"""Time `termloom audit` and `termloom assign` as whole processes.

    python -m benchmarks.group_speed GROUPS.tsv [--peers PEERS_VENV/bin/python] [--phrases FILE]

Exits 1 if a limit is missed. Needs Linux or macOS. docs/figures.md gives the method.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.processes import PEERS, TERMLOOM, limits_hold, measure, summarise

MAX_RATIO, MAX_SECONDS, MAX_MEGABYTES = 0.5, 180, 2000
FRESH, READY, PEER = "audit, encoding all", "audit, vectors ready", "cleanlab"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("groups", type=os.path.abspath)
    parser.add_argument("--phrases", type=os.path.abspath, help="also time `assign` on these")
    parser.add_argument("--peers", type=os.path.abspath, help="the peers' Python")
    parser.add_argument("--rounds", type=int, default=3, help="the median counts (default: 3)")
    options = parser.parse_args()
    commands = dict.fromkeys([FRESH, READY], (TERMLOOM, "audit", options.groups, "-o", "out.tsv"))
    if options.phrases:
        commands["assign"] = (TERMLOOM, "assign", options.groups, options.phrases, "-o", "out.tsv")
    if options.peers:
        commands[PEER] = (options.peers, PEERS / "cleanlab_issues.py", options.groups, "out.tsv")
    costs = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # Untimed: both models download, and the libraries compile.
        (folder / "few.tsv").write_text("group\tphrase\na\tone\n")
        measure([TERMLOOM, "audit", "few.tsv"], folder)
        if options.peers:
            measure(commands[PEER], folder)
        for _ in range(options.rounds):
            shutil.rmtree(folder / "home" / "cache" / "phrases")
            for name, command in commands.items():
                costs[name].append(measure(command, folder))
    found = summarise(costs)
    checks = [
        (f"{READY}, s", found[READY].seconds, MAX_SECONDS),
        (f"{READY}, MB", found[READY].megabytes, MAX_MEGABYTES),
    ]
    if options.peers:
        checks.append((f"{FRESH} / {PEER}", found[FRESH].seconds / found[PEER].seconds, MAX_RATIO))
    return 0 if limits_hold(checks) else 1


if __name__ == "__main__":
    sys.exit(main())
