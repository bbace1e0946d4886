from django.urls import path

from curation.history import views

app_name = "history"
urlpatterns = [
    path("history/", views.history, name="history"),
    path("history/<int:change_id>/reverse/", views.reverse_change, name="reverse"),
]
