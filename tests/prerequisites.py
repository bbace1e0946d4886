"""What some tests need from outside the repository. Missing, it skips them, but fails in CI."""

import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def shared_file(name):
    path = SHARED / name
    if not path.exists():
        lacking(f"needs ../shared/{name}")
    return path
