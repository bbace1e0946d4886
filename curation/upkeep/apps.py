from django.apps import AppConfig


class UpkeepConfig(AppConfig):
    name = "curation.upkeep"

    def ready(self) -> None:
        # These register their jobs and their queues.
        from curation.upkeep import atlas, watching  # noqa: F401
