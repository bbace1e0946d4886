"""The options of `termloom extract`."""

import argparse
from pathlib import Path

from termloom.cli.align import add_encoder_options, positive


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "Find phrases in documents that are of the same kind as some seeds."
    parser = commands.add_parser("extract", help=summary, description=summary)
    add = parser.add_argument
    add("corpus", type=Path, metavar="CORPUS", help="a document, table, zip or folder")
    add("--seeds", type=Path, metavar="FILE", help="without any, characteristic terms are found")
    add("--ontology", type=Path, metavar="FILE", help="take its names as seeds")
    add("--branch", default="", metavar="ID", help="only this term and those under it")
    add("--top", type=positive, default=500, metavar="N", help="phrases (default: 500)")
    add("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    add_encoder_options(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    from termloom.cli.extraction import extract_files

    extract_files(options)
