from django.urls import URLPattern, path

from curation.history.undo import latest_redo, latest_undo
from curation.review import views
from curation.review.screens import REVIEW, Screen


def queue_urls(screen: Screen) -> list[URLPattern]:
    at = {"screen": screen}
    return [
        path("", views.review, at, name=screen.name),
        path("queue/", views.queue, at, name="queue"),
        path("cards/<int:suggestion_id>/", views.card, name="card"),
        path("cards/<int:suggestion_id>/decide/", views.decide, name="decide"),
        path("undo/", views.step_back, {**at, "service": latest_undo}, name="undo"),
        path("redo/", views.step_back, {**at, "service": latest_redo}, name="redo"),
        path("bulk/", views.bulk, at, name="bulk"),
    ]


app_name = "review"
urlpatterns = queue_urls(REVIEW)
