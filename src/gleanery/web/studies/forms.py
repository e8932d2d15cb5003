"""The study list's search box and filters, which also say what an export holds."""

from django import forms
from django.http import QueryDict

from gleanery.core.screening.rule import Left, Status
from gleanery.models.projects import Member
from gleanery.services.stages.lookup import stages_of
from gleanery.services.studies.lookup import published_searches
from gleanery.services.studies.selection import OwnWork, Selection
from gleanery.web.forms import offer
from gleanery.web.pages import whole_number

_STATUSES: list[tuple[str, str]] = [
    ("", "Any"),
    (Status.UNSCREENED, "Not started"),
    (Status.PARTIAL, "Partly screened"),
    (Status.CONFLICT, "In conflict"),
    (Status.INCLUDED, "Included"),
    (Status.EXCLUDED, "Excluded"),
    (Left.NOT_SCREENED, "Not screened (stage closed)"),
]
_STATUS_OF = {each.value: each for each in (*Status, *Left)}
_OWN_WORK = [
    ("", "Any"),
    (OwnWork.INCLUDE, "I included"),
    (OwnWork.EXCLUDE, "I excluded"),
    (OwnWork.SKIPPED, "I skipped"),
    (OwnWork.UNDECIDED, "I have not decided"),
]


class SelectionForm(forms.Form):
    q = forms.CharField(
        label="Search",
        required=False,
        widget=forms.SearchInput,
        help_text="Whole words, “a phrase”, any ending*, a DOI, or #12.",
    )
    stage_id = forms.TypedChoiceField(label="Stage", required=False, coerce=int, empty_value=None)
    status = forms.TypedChoiceField(
        label="Status in it",
        required=False,
        choices=_STATUSES,
        coerce=_STATUS_OF.get,
        empty_value=None,
    )
    mine = forms.TypedChoiceField(
        label="Your work in it", required=False, choices=_OWN_WORK, coerce=OwnWork, empty_value=None
    )
    search_id = forms.TypedChoiceField(
        label="From the search", required=False, coerce=int, empty_value=None
    )
    year_from = forms.IntegerField(label="From year", required=False, min_value=0, max_value=9999)
    year_to = forms.IntegerField(label="To year", required=False, min_value=0, max_value=9999)

    def __init__(self, query: QueryDict, actor: Member) -> None:
        super().__init__(query)
        self._numbers = query.getlist("numbers")
        stages = stages_of(actor).values_list("pk", "name")
        searches = published_searches(actor.project_id).order_by("pk").values_list("pk", "name")
        for name, choices in (("stage_id", stages), ("search_id", searches)):
            offer(self, name, [("", "Any"), *choices])

    def clean(self) -> None:
        if None in map(whole_number, self._numbers):
            raise forms.ValidationError("Studies are chosen by their numbers.")

    def selection(self) -> Selection:
        return Selection(**self.cleaned_data, numbers=tuple(map(int, self._numbers)))
