"""Time `termloom relate` as a whole process, beside a peer where the pairs are given.

    python -m benchmarks.relate_speed SUITE... [--rounds 3]

Needs Linux or macOS. docs/figures.md gives the method.
"""

import argparse
import shlex
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.processes import PEERS, TERMLOOM, measure, summarise


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=3, help="the median counts (default: 3)")
    options = parser.parse_args()
    for suite in options.suites:
        words = shlex.split((suite / "command.txt").read_text())
        words = [str((suite / w).resolve()) if (suite / w).exists() else w for w in words]
        commands = dict.fromkeys(["encoding all", "vectors ready"], (TERMLOOM, *words, "-o", "out"))
        costs = defaultdict(list)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            if "--pairs" in words:
                commands["peer"] = (sys.executable, str(PEERS / "typed_pairs.py"), "out")
                for name in ("examples.tsv", "pairs.tsv"):
                    shutil.copy(suite / name, folder)
            (folder / "few.tsv").write_text("head\trelation\ttail\nday\tpart of\tweek\n")
            measure([TERMLOOM, "relate", "--examples", "few.tsv"], folder)  # Prepares the encoder.
            for _ in range(options.rounds):
                shutil.rmtree(folder / "home" / "cache" / "phrases")
                for name, command in commands.items():
                    costs[name].append(measure(command, folder))
        print(suite.name)
        summarise(costs)


if __name__ == "__main__":
    main()
