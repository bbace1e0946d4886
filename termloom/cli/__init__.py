"""The `termloom` command. Each subcommand imports its heavy libraries only when it runs."""

import argparse
import sys
from collections.abc import Sequence

from ontologies.errors import InputError
from termloom.cli import align


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="termloom", description="Turn your own words into a maintained ontology."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    align.add_to(commands)
    options = parser.parse_args(arguments)
    try:
        options.run(options)
    except (InputError, OSError) as error:
        print(f"termloom: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
