"""The options of `termloom align`."""

import argparse
from functools import partial
from pathlib import Path

from models_ml.alignment.classic import METHODS


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "Rank an ontology's terms for each group of phrases."
    parser = commands.add_parser("align", help=summary, description=summary)
    add = parser.add_argument
    add("ontology", type=Path, metavar="ONTOLOGY", help="OBO, OBO Graphs, OWL, SKOS or a table")
    add("phrases", type=Path, metavar="PHRASES", help="`phrase` and `group`, or an ontology")
    add("--branch", default="", metavar="ID", help="offer only this term and those under it")
    add("--top", type=positive, default=10, metavar="N", help="candidates a group (default: 10)")
    add("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    add("--level", type=positive, metavar="N", help="answer with terms at this depth")
    add("--decisions", type=Path, metavar="FILE", help="learn from `phrase, target_id`, or SSSOM")
    add("--tune", action="store_true", help="tune the encoder first: minutes, once")
    add("--corpus", type=Path, metavar="PATH", help="more text for a --method's word vectors")
    add_encoder_options(parser)
    add("--method", choices=["default", *METHODS], metavar="NAME", help=", ".join(METHODS))
    parser.set_defaults(run=partial(_run, parser))


def add_encoder_options(parser: argparse.ArgumentParser) -> None:
    way = parser.add_mutually_exclusive_group().add_argument
    way("--encoder", metavar="NAME", help="a sentence-transformers name or folder")
    way("--lexical", action="store_true", help="compare spellings only, without an encoder")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number of 1 or more")
    return int(text)


def _run(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    if options.tune and (options.lexical or options.method in METHODS):
        parser.error("--tune tunes the encoder, which --lexical and --method do not use")
    if options.method in METHODS and (options.lexical or options.encoder):
        parser.error(
            "a --method has its own way to compare texts: leave out --lexical or --encoder"
        )
    if options.corpus and options.method not in METHODS:
        parser.error("--corpus trains word vectors, which only a --method uses")
    from termloom.cli.alignment import align_files

    align_files(options)
