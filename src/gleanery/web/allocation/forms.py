"""Choosing a stage's workers, and one member's terms."""

from typing import Any

from django import forms

from gleanery.core.allocation.terms import Kind, Terms
from gleanery.services.allocation.workloads import StageAllocation
from gleanery.web.forms import long_text, offer


class WorkersForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    who = forms.ChoiceField(
        label="Who works in this stage",
        widget=forms.RadioSelect,
        choices=[("everyone", "Everyone, with those who join later"), ("chosen", "Only some")],
    )
    member_ids = forms.TypedMultipleChoiceField(
        label="Members",
        required=False,
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        help_text="Whoever you leave out loses their share or named set. "
        "Their work stays, and they can correct it.",
    )

    def __init__(self, *args: Any, allocation: StageAllocation) -> None:
        super().__init__(*args)
        stage, rows = allocation.stage, allocation.members
        self.initial = {
            "version": stage.allocation_version,
            "who": "everyone" if stage.everyone_works else "chosen",
            "member_ids": [row.member.pk for row in rows if row.workload.terms.kind != Kind.NONE],
        }
        offer(self, "member_ids", [(row.member.pk, row.member.user.name) for row in rows])

    def workers(self) -> list[int] | None:
        return self.cleaned_data["member_ids"] if self.cleaned_data["who"] == "chosen" else None


class TermsForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    kind = forms.TypedChoiceField(
        label="Allocation",
        coerce=Kind,
        widget=forms.RadioSelect,
        choices=[
            (Kind.ANY.value, "Any study, without a limit"),
            (Kind.PERCENT.value, "A percentage of the pool"),
            (Kind.NUMBER.value, "A number of studies"),
            (Kind.NAMED.value, "A named set of studies"),
        ],
    )
    amount = forms.IntegerField(
        label="Share",
        required=False,
        help_text="They get studies from the common queue until they have done this much. "
        "Earlier work counts, and a pilot does not.",
    )
    studies = long_text(
        "Studies",
        help_text="Such as 1-20, 35. They get these and no others, and anyone else gets one only "
        "after them. Those that are finished, or outside the pool, are left out.",
    )

    def terms(self) -> Terms:
        kind = self.cleaned_data["kind"]
        return Terms(kind, self.cleaned_data["amount"] if kind.is_share else None)
