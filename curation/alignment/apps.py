from django.apps import AppConfig


class AlignmentConfig(AppConfig):
    name = "curation.alignment"

    def ready(self) -> None:
        # These register their jobs, and their kinds of change and suggestion.
        from curation.alignment import (  # noqa: F401
            decisions,
            fits,
            learning,
            merging,
            ranking,
            targets,
        )
