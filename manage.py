#!/usr/bin/env python
"""Django's administrative commands."""

import sys

from termloom.cli import main

if __name__ == "__main__":
    sys.exit(main(["manage", *sys.argv[1:]]))
