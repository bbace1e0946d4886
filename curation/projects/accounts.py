"""The one-time link that creates an installation's first account."""

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from curation.projects.models import User


def _token() -> str:
    return salted_hmac("termloom.owner-setup", "", algorithm="sha256").hexdigest()[:32]


def owner_setup_path() -> str | None:
    return None if User.objects.exists() else reverse("projects:set_up", args=[_token()])


def owner_setup_is_open(token: str) -> bool:
    return constant_time_compare(token, _token()) and not User.objects.exists()
