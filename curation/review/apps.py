from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "curation.review"

    def ready(self) -> None:
        from curation.review import offers  # noqa: F401 - it listens for changes.
