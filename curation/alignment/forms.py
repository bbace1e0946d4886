from django import forms

from curation.alignment.decisions import Choice
from curation.alignment.models import Verdict
from curation.projects.forms import FileForm, valid_data
from ontologies.mappings import MatchKind

MAX_SHOWN = 100


class RetriedForm(forms.Form):
    """An action that the page sends again, under the same id, until it hears an answer."""

    request_id = forms.UUIDField(required=False)


class ChoiceForm(RetriedForm):
    verdict = forms.ChoiceField(choices=[*Verdict.choices, ("withdraw", "Withdraw")])
    term = forms.CharField(required=False, strip=False)
    kind = forms.ChoiceField(required=False, choices=[(kind, kind) for kind in MatchKind])
    add = forms.BooleanField(required=False)
    seen = forms.IntegerField(min_value=0)
    shown = forms.JSONField(required=False)
    model_version = forms.CharField(required=False, max_length=80)

    def clean_shown(self) -> list[tuple[str, float]]:
        pairs = self.cleaned_data["shown"] or []
        try:
            shown = [(str(term), float(confidence)) for term, confidence in pairs]
        except (TypeError, ValueError, OverflowError):
            shown = [("", -1)]
        if len(shown) > MAX_SHOWN or not all(0 <= confidence <= 1 for _, confidence in shown):
            raise forms.ValidationError("Expected pairs of a term and its confidence.")
        return shown

    def choice(self) -> Choice:
        data = valid_data(self)
        verdict = None if data["verdict"] == "withdraw" else Verdict(data["verdict"])
        return Choice(
            verdict=verdict,
            term="" if verdict in (Verdict.NO_TERM, Verdict.UNSURE) else data["term"],
            kind=MatchKind(data["kind"] or MatchKind.EXACT),
            **{name: data[name] for name in ("add", "seen", "shown", "model_version")},
        )


class OntologyForm(FileForm):
    language = forms.RegexField(
        r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*$",
        required=False,
        strip=True,
        max_length=35,
        error_messages={"invalid": "Give a language code such as en, de or pt-BR."},
    )
