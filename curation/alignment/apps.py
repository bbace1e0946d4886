from django.apps import AppConfig


class AlignmentConfig(AppConfig):
    name = "curation.alignment"

    def ready(self) -> None:
        # These register their jobs, and their kinds of change and suggestion.
        from curation.alignment import decisions, learning, merging, ranking, targets  # noqa: F401
