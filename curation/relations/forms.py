from typing import Any

from django import forms

from curation.concepts.models import IS_A
from curation.projects.models import Project
from curation.relations.models import Method, RelationType
from curation.relations.types import Meaning
from curation.relations.wording import BUILT_IN
from ontologies.formats.relation_tables import MAX_NAME, MAX_TEXT

SUGGESTED, NO_SOURCE = "suggested", "none"


class TypeForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME)
    definition = forms.CharField(required=False, max_length=MAX_TEXT)
    inverse = forms.ChoiceField(required=False)
    symmetric = forms.BooleanField(required=False)
    transitive = forms.BooleanField(required=False)

    def __init__(self, data: Any, project: Project, relation: RelationType | None) -> None:
        super().__init__(data, initial=self._initial(relation) if relation else {})
        free = (
            RelationType.objects.of(project).unpaired().exclude(pk=relation.pk if relation else 0)
        )
        held = [relation.inverse] if relation and relation.inverse else []
        self.fields["inverse"] = forms.ChoiceField(
            required=False,
            choices=[
                ("", "None"),
                *((each.key, each.name) for each in [*held, *free]),
                (IS_A, BUILT_IN[IS_A]),
            ],
            error_messages={"invalid_choice": "That type is gone, or has another inverse."},
        )

    def meaning(self) -> Meaning:
        return Meaning(**self.cleaned_data)

    @staticmethod
    def _initial(relation: RelationType) -> dict[str, Any]:
        inverse = relation.inverse.key if relation.inverse else IS_A * relation.inverts_is_a
        plain = ("name", "definition", "symmetric", "transitive")
        return {name: getattr(relation, name) for name in plain} | {"inverse": inverse}


class EdgeForm(forms.Form):
    head = forms.IntegerField(min_value=1, max_value=2**62, label="The first group")
    relation = forms.CharField(max_length=80)
    tail = forms.IntegerField(min_value=1, max_value=2**62, label="The second group")
    sentence = forms.CharField(required=False, max_length=MAX_TEXT)


class SetupForm(forms.Form):
    method = forms.ChoiceField(choices=Method)
    source = forms.RegexField(rf"^({SUGGESTED}|{NO_SOURCE}|\d{{1,17}})$")
