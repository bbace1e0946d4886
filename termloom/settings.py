"""Django's settings. All that an installation stores lies under TERMLOOM_HOME."""

import os
from pathlib import Path

from csp.constants import NONE, SELF

from termloom.home import cache_folder, home_folder, secret_key

HOME = home_folder()
CACHE_FOLDER = cache_folder()
_PACKAGE = Path(__file__).resolve().parent
# A wheel holds the templates and static files inside the package; a clone, beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

SECRET_KEY = secret_key()
DEBUG = os.environ.get("TERMLOOM_DEBUG") == "1"
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
_CATALOGUE = os.environ.get(
    "TERMLOOM_CATALOGUE", "https://obofoundry.org/registry/ontologies.jsonld"
)
CATALOGUE_URL = "" if _CATALOGUE.strip().lower() == "off" else _CATALOGUE.strip()

INSTALLED_APPS = [
    "termloom",
    "ontologies",
    "curation.projects",
    "curation.history",
    "curation.jobs",
    "curation.concepts",
    "curation.review",
    "curation.corpus",
    "curation.alignment",
    "curation.catalogue",
    "curation.upkeep",
    "curation.coding",
    "curation.relations",
    "curation.workspace",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "template_partials",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "curation.projects.middleware.MembershipMiddleware",
    "curation.projects.middleware.RefusalMiddleware",
]
ROOT_URLCONF = "termloom.urls"
ASGI_APPLICATION = "termloom.asgi.application"
TEST_RUNNER = "termloom.test_runner.PytestRunner"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "curation.workspace.frame.frame",
            ],
            "builtins": [
                "curation.workspace.tags",
                "curation.relations.tags",
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
            ],
        },
    }
]

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HOME / "termloom.sqlite3",
        "OPTIONS": {
            # Writers queue for the lock instead of failing, and a commit survives a power cut.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
QUEUE_FILE = HOME / "queue.sqlite3"

MEDIA_ROOT = HOME / "uploads"
FILE_UPLOAD_PERMISSIONS = 0o600
DATA_UPLOAD_MAX_MEMORY_SIZE = 50 * 2**20  # Pasted text.
DATA_UPLOAD_MAX_NUMBER_FILES = 1000  # More documents come in a zip.
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
SERVESTATIC_USE_FINDERS = True

AUTH_USER_MODEL = "projects.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "projects:sign_in"
LOGIN_REDIRECT_URL = "workspace:home"
LOGOUT_REDIRECT_URL = LOGIN_URL
# Browsers share cookies among all ports of localhost, so Django's usual names would collide.
SESSION_COOKIE_NAME = "termloom_session"
CSRF_COOKIE_NAME = "termloom_csrf"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

USE_I18N = False
TIME_ZONE = "UTC"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "ERROR"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
