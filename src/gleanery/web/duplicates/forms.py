"""What the pages for duplicates send."""

from django import forms
from django.http import HttpRequest

from gleanery.models.duplicates import PairState
from gleanery.web.pages import number_in

_KEEP = "keep-"


class VerdictForm(forms.Form):
    state = forms.ChoiceField(choices=[(s, s) for s in PairState if s is not PairState.MOOT])


class OtherStudyForm(forms.Form):
    other = forms.RegexField(
        r"^#?[0-9]{1,9}$",
        strip=True,
        label="The other study’s number",
        error_messages={"invalid": "Give the number that heads the study’s page, such as 12."},
    )

    def number(self) -> int:
        return int(self.cleaned_data["other"].removeprefix("#"))


def choices_in(request: HttpRequest) -> dict[str, int]:
    """For each clash, the number of the study whose work is to stand."""
    return {
        name.removeprefix(_KEEP): number
        for name in request.POST
        if name.startswith(_KEEP) and (number := number_in(request.POST, name)) is not None
    }
