from django.urls import path

from curation.history.undo import latest_redo, latest_undo
from curation.review import views

app_name = "review"
urlpatterns = [
    path("", views.review, name="review"),
    path("queue/", views.queue, name="queue"),
    path("cards/<int:suggestion_id>/", views.card, name="card"),
    path("cards/<int:suggestion_id>/decide/", views.decide, name="decide"),
    path("undo/", views.step_back, {"service": latest_undo}, name="undo"),
    path("redo/", views.step_back, {"service": latest_redo}, name="redo"),
    path("bulk/", views.bulk, name="bulk"),
]
