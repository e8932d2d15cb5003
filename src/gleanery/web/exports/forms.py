"""What an export is to hold."""

from django import forms
from django.http import QueryDict

from gleanery.models.projects import Member
from gleanery.services.exports.people import Naming
from gleanery.services.exports.scope import Options, Which
from gleanery.services.stages.lookup import stages_of
from gleanery.services.studies.selection import Selection
from gleanery.web.forms import offer


class OptionsForm(forms.Form):
    stage_ids = forms.TypedMultipleChoiceField(
        label="Stages",
        required=False,
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        help_text="All of them, unless you tick some.",
    )
    annotations = forms.TypedChoiceField(
        label="Annotations",
        required=False,
        choices=[(Which.FINAL, "The final one of each study"), (Which.ALL, "All, drafts too")],
        coerce=Which,
        empty_value=None,
        initial=Which.FINAL,
        widget=forms.RadioSelect,
    )
    reviewers = forms.TypedChoiceField(
        label="Reviewers",
        required=False,
        choices=[
            (Naming.NAMED, "By name"),
            (Naming.PSEUDONYMOUS, "By pseudonym"),
            (Naming.OMITTED, "Left out"),
        ],
        coerce=Naming,
        empty_value=Naming.NAMED,
        initial=Naming.NAMED,
        widget=forms.RadioSelect,
    )
    inactive = forms.BooleanField(
        label="Include inactive answers",
        required=False,
        help_text="Those suppressed or hidden by an answer above them, marked as such.",
    )
    bibliographic = forms.BooleanField(label="With titles, authors and abstracts", required=False)

    def __init__(self, query: QueryDict | None, actor: Member) -> None:
        super().__init__(query)
        offer(self, "stage_ids", stages_of(actor).values_list("pk", "name"))

    def options(self, selection: Selection) -> Options:
        return Options(selection, **self.cleaned_data)
