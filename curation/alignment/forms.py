import re
from typing import Any

from django import forms

from curation.alignment.decisions import Choice
from curation.alignment.models import Target, Verdict
from curation.history.retries import RetriedForm
from curation.projects.forms import FileForm, valid_data
from models_ml.alignment.classic import METHODS
from ontologies.mappings import MatchKind

MAX_SHOWN = 100
USUAL_THRESHOLDS = [0.9]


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


class OptionsForm(forms.Form):
    depth = forms.ChoiceField(choices=[(key, key) for key in ("any", "level", "stepwise")])
    level = forms.IntegerField(required=False, min_value=1, max_value=999)
    thresholds = forms.CharField(required=False, max_length=200)
    method = forms.ChoiceField(required=False, choices={"": "Termloom’s own (best)", **METHODS})
    encoder = forms.CharField(required=False, max_length=500)
    tunes = forms.BooleanField(required=False)

    @staticmethod
    def initial_for(target: Target) -> dict[str, Any]:
        percents = (f"{100 * share:g}" for share in target.thresholds or USUAL_THRESHOLDS)
        return {
            "depth": "level" if target.level else "stepwise" if target.thresholds else "any",
            "level": target.level or 1,
            "thresholds": ", ".join(percents),
            **{name: getattr(target, name) for name in ("method", "encoder", "tunes")},
        }

    def clean_level(self) -> int | None:
        if self.data.get("depth") != "level":
            return None
        if not self.cleaned_data["level"]:
            raise forms.ValidationError("Give the level.")
        return int(self.cleaned_data["level"])

    def clean_thresholds(self) -> list[float]:
        if self.data.get("depth") != "stepwise":
            return []
        written = re.findall(r"[^\s,;%]+", self.cleaned_data["thresholds"])
        if not written or not all(each.isdecimal() and 1 < int(each) <= 100 for each in written):
            raise forms.ValidationError("Give whole percentages from 2 to 100, such as 95, 90, 80.")
        return [int(each) / 100 for each in written]

    def options(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "depth"}
