from django.apps import AppConfig


class RelationsConfig(AppConfig):
    name = "curation.relations"

    def ready(self) -> None:
        # These register their queues, their job and their part in a merge.
        from curation.relations import merging, watching  # noqa: F401
