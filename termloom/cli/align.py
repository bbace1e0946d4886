"""The options of `termloom align`."""

import argparse
from pathlib import Path


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "Rank an ontology's terms for each group of phrases."
    parser = commands.add_parser("align", help=summary, description=summary)
    add = parser.add_argument
    add("ontology", type=Path, metavar="ONTOLOGY", help="OBO, OBO Graphs, OWL, SKOS or a table")
    add("phrases", type=Path, metavar="PHRASES", help="a table with `phrase` and perhaps `group`")
    add("--branch", default="", metavar="ID", help="offer only this term and those under it")
    add("--top", type=_positive, default=10, metavar="N", help="candidates a group (default: 10)")
    add("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    add("--lexical", action="store_true", help="compare spellings only, without the encoder")
    parser.set_defaults(run=_run)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number of 1 or more")
    return int(text)


def _run(options: argparse.Namespace) -> None:
    from termloom.cli.alignment import align_files

    align_files(
        options.ontology,
        options.phrases,
        branch=options.branch,
        top=options.top,
        output=options.output,
        lexical=options.lexical,
    )
