"""The options of `termloom relate`."""

import argparse
from functools import partial
from pathlib import Path

from models_ml.relations.values import METHODS
from termloom.cli.align import add_encoder_options


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "Predict typed relations between concepts, from a few examples."
    parser = commands.add_parser("relate", help=summary, description=summary)
    add = partial(parser.add_argument, type=Path, metavar="FILE")
    add("--examples", required=True, help="`head, relation, tail`, and perhaps `sentence`")
    add("--concepts", help="`label`, `definition` and `synonyms`, or an ontology")
    add("--pairs", help="type these `id, head, tail` pairs, and look for no others")
    add("--types", help="`name, definition, inverse, symmetric, transitive`")
    add("--corpus", metavar="PATH", help="a document, table, zip or folder about the concepts")
    add("--source", metavar="ONTOLOGY", help="also learn from this ontology's edges")
    add("--source-corpus", metavar="PATH", help="its text (default: its definitions)")
    add("--new-types", help="write the pairs that fit no known type, in clusters")
    add("-o", "--output", help="default: standard output")
    parser.add_argument("--method", choices=METHODS, default="default")
    add_encoder_options(parser)
    parser.set_defaults(run=partial(_run, parser))


def _run(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    if options.source_corpus and not options.source:
        parser.error("--source-corpus is the text of a --source, so name that too")
    from termloom.cli.relating import relate_files

    relate_files(options)
