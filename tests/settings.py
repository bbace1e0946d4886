"""The real settings, on a home folder of their own."""

import atexit
import os
import shutil
import tempfile

os.environ["TERMLOOM_HOME"] = tempfile.mkdtemp(prefix="termloom-tests-")
atexit.register(shutil.rmtree, os.environ["TERMLOOM_HOME"], ignore_errors=True)
os.environ["TERMLOOM_CATALOGUE"] = "off"  # No test may reach the real registry.

from termloom.settings import *  # noqa: E402, F403
from termloom.settings import DATABASES, HOME  # noqa: E402

# A file, not memory, so that threads lock it as they would in use.
DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
