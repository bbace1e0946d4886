from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from curation.projects.accounts import owner_setup_is_open
from curation.projects.forms import OwnerForm
from curation.projects.models import User


@login_not_required
@transaction.atomic  # Of two people with the link, only the first gets through.
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    if not owner_setup_is_open(token):
        return render(request, "projects/link_used.html", status=HTTPStatus.NOT_FOUND)
    form = OwnerForm(request.POST or None)
    if form.is_valid():
        form.instance.is_superuser = True
        login(request, form.save())
        return redirect("workspace:home")
    return render(request, "projects/set_up.html", {"form": form})


class SignIn(auth_views.LoginView):
    template_name = "projects/sign_in.html"
    extra_context = {"has_accounts": User.objects.exists}


class ChangePassword(auth_views.PasswordChangeView):
    template_name = "projects/password.html"
    success_url = reverse_lazy("workspace:home")

    def get_success_url(self) -> str:
        messages.success(self.request, "Your password is changed.")
        return super().get_success_url()
