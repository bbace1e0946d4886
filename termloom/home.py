"""Where Termloom keeps its files."""

import os
from pathlib import Path

import platformdirs


def home_folder() -> Path:
    """Return TERMLOOM_HOME, else the user's data folder. A new one is private to the user."""
    named = os.environ.get("TERMLOOM_HOME") or platformdirs.user_data_dir("termloom")
    folder = Path(named).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def cache_folder() -> Path:
    """Return the folder of indexes and vectors, all of which can be rebuilt."""
    return home_folder() / "cache"
