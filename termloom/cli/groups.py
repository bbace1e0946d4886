"""The options of `termloom assign` and `termloom audit`."""

import argparse
import math
from pathlib import Path

from termloom.cli.align import add_encoder_options, positive


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    add = _command(commands, "assign", "Rank your groups for each new phrase.").add_argument
    add("phrases", type=Path, metavar="PHRASES", help="a table with `phrase`, or one a line")
    add("--top", type=positive, default=10, metavar="N", help="groups a phrase (default: 10)")
    add("--ontology", type=Path, metavar="FILE", help="more evidence of what is a new concept")
    add("--branch", default="", metavar="ID", help="use only this term and those under it")
    _command(commands, "audit", "Find phrases to reassign, and groups to merge or split.")


def _command(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]", name: str, summary: str
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    add = parser.add_argument
    add("groups", type=Path, metavar="GROUPS", help="a table with `group` and `phrase`")
    add("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    add("--entropy", type=_bits, metavar="BITS", help="use the paper's plain rule, such as 1")
    add_encoder_options(parser)
    parser.set_defaults(run=_run, command=name)
    return parser


def _bits(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number above 0")
    return float(text)


def _run(options: argparse.Namespace) -> None:
    from termloom.cli.grouping import assign_files, audit_file

    (assign_files if options.command == "assign" else audit_file)(options)
