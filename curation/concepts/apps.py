from django.apps import AppConfig


class ConceptsConfig(AppConfig):
    name = "curation.concepts"

    def ready(self) -> None:
        from curation.concepts import hierarchy, tallies  # noqa: F401 - they listen for changes.
