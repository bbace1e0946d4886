from django.apps import AppConfig


class ConceptsConfig(AppConfig):
    name = "curation.concepts"

    def ready(self) -> None:
        from curation.concepts import tallies  # noqa: F401 - it listens for changes.
