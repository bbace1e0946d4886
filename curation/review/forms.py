from django import forms

from curation.history.retries import RetriedForm
from curation.projects.forms import IdsField
from curation.review.models import Verdict
from ontologies.formats.phrases import MAX_LENGTH

VERDICTS = [choice for choice in Verdict.choices if choice[0]]


class VerdictForm(RetriedForm):
    verdict = forms.ChoiceField(choices=VERDICTS)
    seen = forms.IntegerField(min_value=0, max_value=2**62)
    option = forms.CharField(required=False, strip=False)
    to = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    name = forms.CharField(required=False, max_length=MAX_LENGTH)
    unticked = IdsField()


class BulkForm(forms.Form):
    """The cards that were previewed, and beside each the other group that it named, or 0."""

    verdict = forms.ChoiceField(choices=VERDICTS)
    seen = forms.IntegerField(min_value=0, max_value=2**62)
    cards = IdsField()
    others = IdsField()
