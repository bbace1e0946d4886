from django.contrib.auth.views import LogoutView
from django.urls import path

from curation.projects import views

app_name = "projects"
urlpatterns = [
    path("set-up/<str:token>/", views.set_up, name="set_up"),
    path("sign-in/", views.SignIn.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("password/", views.ChangePassword.as_view(), name="password"),
]
