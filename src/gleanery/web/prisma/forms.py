"""The diagram's options, and a reconciler's choice of a reason."""

from typing import Any

from django import forms

from gleanery.services.prisma.choosing import Chain
from gleanery.web.forms import offer


def _stage(label: str, help_text: str) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label, required=False, coerce=int, empty_value=None, help_text=help_text
    )


class OptionsForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput, required=False)
    last_stage_id = _stage(
        "Last screening stage",
        "The diagram follows the stages that lead to it. What it includes is in the review.",
    )
    full_text_stage_id = _stage(
        "Full-text stage",
        "Where reports are sought and assessed. To set it, choose the last stage too.",
    )
    early_reasons = forms.BooleanField(
        label="Give reasons for exclusions before the full-text stage too", required=False
    )

    def __init__(self, *typed: Any, chain: Chain, **options: Any) -> None:
        super().__init__(*typed, **options)
        stages = sorted((each.pk, each.name) for each in (*chain.stages, *chain.left_out))
        blanks = {
            "last_stage_id": "Automatic: the end of the longest chain",
            "full_text_stage_id": "None, or automatic if the last stage is",
        }
        for name, blank in blanks.items():
            offer(self, name, [("", blank), *stages])


class ReasonForm(forms.Form):
    number = forms.IntegerField(min_value=1, max_value=2**31 - 1)
    reason_id = forms.IntegerField(required=False)
    replaces = forms.IntegerField(required=False)
