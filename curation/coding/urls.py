from django.urls import path

from curation.coding import views

app_name = "coding"
urlpatterns = [
    path("", views.coded, name="coded"),
    path("mentions.csv", views.download, {"suffix": "csv"}, name="csv"),
    path("mentions.xlsx", views.download, {"suffix": "xlsx"}, name="xlsx"),
]
