"""`termloom serve` and `termloom manage`: the commands that need Django."""

import argparse
import os
from collections.abc import Sequence


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "Start the web application on this machine."
    parser = commands.add_parser("serve", help=summary, description=summary)
    parser.add_argument("--port", type=int, help="default: 8000, or a free one if that is taken")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(run=_serve)
    commands.add_parser("manage", help="Run one of Django's commands, such as changepassword.")


def manage(arguments: Sequence[str]) -> None:
    from django.core.management import execute_from_command_line

    _prepare()
    execute_from_command_line(["termloom manage", *arguments])


def _serve(options: argparse.Namespace) -> None:
    import django

    _prepare()
    django.setup()
    from termloom.server import serve

    serve(port=options.port, open_browser=not options.no_browser)


def _prepare() -> None:
    # Set outright: a variable left over from another Django project would start that one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "termloom.settings"
    os.umask(0o077)  # The database and the uploads are private, wherever the home folder is.
