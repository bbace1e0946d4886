from django.urls import path

from curation.relations.views import export

app_name = "relations"
urlpatterns = [
    path("export/<slug:format>/", export.download, name="export"),
]
