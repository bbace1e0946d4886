import os
import socket
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

from tests.browser.driving import Server

ROOT = Path(__file__).resolve().parents[2]


def serve_and_fail(server, port):
    command = [*server.command, "serve", "--no-browser", "--port", str(port)]
    done = subprocess.run(
        command, env=server.environment, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1
    return done.stderr


def test_the_wheel_serves_pages_and_static_files_by_itself(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    assert (site / "curation/workspace/demo/bicycle-faults.obo").exists()
    (site / "termloom/static/css/theme.css").write_text("from the wheel")
    with Server(tmp_path / "home", PYTHONPATH=str(site)) as server:
        assert b"Create your account" in urllib.request.urlopen(server.owner_link).read()
        styles = urllib.request.urlopen(f"{server.url}/static/css/theme.css").read()
        assert styles == b"from the wheel"
        assert "already running" in serve_and_fail(server, 0)
    if os.name == "posix":
        assert not any(path.stat().st_mode & 0o077 for path in server.home.glob("*.sqlite3"))


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} cannot be used" in serve_and_fail(Server(tmp_path / "home"), port)


def test_the_migrations_match_the_models(tmp_path):
    command = [sys.executable, ROOT / "manage.py", "makemigrations", "--check", "--dry-run"]
    environment = os.environ | {"TERMLOOM_HOME": str(tmp_path)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
