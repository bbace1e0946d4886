from django.apps import AppConfig


class CorpusConfig(AppConfig):
    name = "curation.corpus"

    def ready(self) -> None:
        # These register their jobs and their kinds of change.
        from curation.corpus import documents, finding, sightings  # noqa: F401
