from django.apps import AppConfig


class CatalogueConfig(AppConfig):
    name = "curation.catalogue"

    def ready(self) -> None:
        from curation.catalogue import installing  # noqa: F401  It registers its job.
