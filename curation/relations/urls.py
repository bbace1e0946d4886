from django.urls import path

from curation.relations.queues import SCREEN
from curation.relations.views import edges, examples, export, setup, types
from curation.review.urls import queue_urls

app_name = "relations"
urlpatterns = [
    *queue_urls(SCREEN),
    path("edges/", edges.edges, name="edges"),
    path("edges/add/", edges.add, name="add_edge"),
    path("edges/<int:statement_id>/remove/", edges.remove, name="remove_edge"),
    path("examples/", examples.examples, name="examples"),
    path("types/", types.types, name="types"),
    path("types/new/", types.edit, name="new_type"),
    path("types/<int:type_id>/", types.edit, name="type"),
    path("types/<int:type_id>/remove/", types.remove, name="remove_type"),
    path("types/borrow/<int:release_id>/", types.borrow, name="borrow"),
    path("model/", setup.setup, name="setup"),
    path("model/status/", setup.status, name="status"),
    path("model/retrain/", setup.retrain, name="retrain"),
    path("export/<slug:format>/", export.download, name="export"),
]
