"""Where Termloom keeps its files."""

import os
import secrets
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


def secret_key() -> str:
    """Return this installation's secret, which is made at the first call."""
    from filelock import FileLock

    path = home_folder() / "secret-key"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
