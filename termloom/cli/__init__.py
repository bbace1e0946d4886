"""The `termloom` command. Each subcommand imports its heavy libraries only when it runs."""

import argparse
import sys
from collections.abc import Sequence

from ontologies.errors import InputError
from termloom.cli import align, extract, groups, relate, server


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="termloom", description="Turn your own words into a maintained ontology."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    server.add_to(commands)
    align.add_to(commands)
    groups.add_to(commands)
    extract.add_to(commands)
    relate.add_to(commands)
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    try:
        if arguments[:1] == ["manage"]:  # Django parses its own options.
            server.manage(arguments[1:])
        else:
            options = parser.parse_args(arguments)
            options.run(options)
    except (InputError, OSError) as error:
        print(f"termloom: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
