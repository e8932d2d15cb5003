"""A stage's settings as a form, and back."""

import re
from dataclasses import asdict, fields
from typing import Any

from django import forms

from gleanery.core.screening.rule import PRESETS, Preset, Tiebreak
from gleanery.models.projects import Member
from gleanery.models.stages import ReasonPolicy, Stage
from gleanery.services.stages.lookup import possible_feeders
from gleanery.services.stages.settings import ReasonSetting, StageSettings, rule_settings
from gleanery.web.forms import long_text, offer

_KEYWORDS = "One on each line, or with commas between. A * stands for any ending, as in random*."


class StageForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    name = forms.CharField()
    fed_by_id = forms.TypedChoiceField(label="Pool", required=False, coerce=int, empty_value=None)
    instructions = long_text("Instructions", rows=3, help_text="Shown beside every study.")
    reconciler_ids = forms.TypedMultipleChoiceField(
        label="Reconcilers", required=False, coerce=int, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, *data: Any, actor: Member, stage: Stage, shown: StageSettings) -> None:
        super().__init__(*data)
        self.initial = {**asdict(shown), "version": stage.version}
        feeders = possible_feeders(actor, stage)
        pools = [(each.pk, f"Studies included by {each.name}") for each in feeders]
        members = actor.project.members.filter(removed_at=None).order_by("user__name")
        offer(self, "fed_by_id", [("", "All studies"), *pools])
        offer(self, "reconciler_ids", members.values_list("pk", "user__name"))

    def settings(self) -> dict[str, Any]:
        names = {field.name for field in fields(StageSettings)}
        return {name: value for name, value in self.cleaned_data.items() if name in names}


class AnnotationStageForm(StageForm):
    annotations_wanted = forms.IntegerField(
        label="Annotations of each study", help_text="How many people fill in the form for it."
    )
    max_in_progress = forms.IntegerField(
        label="Most drafts at once", required=False, help_text="For each person. Blank for any."
    )
    data_extraction = forms.BooleanField(
        required=False,
        help_text="Adds disease models, treatments, outcomes, cohorts and experiments to the form, "
        "with their numbers. Without it, the form has only your questions about the whole study.",
    )


class ScreeningStageForm(StageForm):
    inclusion_criteria = long_text("Include if", rows=6)
    exclusion_criteria = long_text("Exclude if", rows=6)
    include_keywords = long_text("Words that suggest including", help_text=_KEYWORDS)
    exclude_keywords = long_text("Words that suggest excluding", help_text=_KEYWORDS)
    preset = forms.ChoiceField(
        label="Who screens each study",
        widget=forms.RadioSelect,
        choices=[
            (Preset.SINGLE, "One reviewer"),
            (Preset.DUAL, "Two reviewers; a third settles a disagreement"),
            (Preset.DUAL_RECONCILED, "Two reviewers; a reconciler settles a disagreement"),
            ("custom", "Another rule"),
        ],
    )
    min_decisions = forms.IntegerField(label="Decisions needed", help_text="On each study.")
    min_agreement = forms.CharField(
        label="Agreement needed",
        required=False,
        help_text="The majority’s lead over all decisions: 2 against 1 is 1/3. Blank for any lead.",
    )
    tiebreak = forms.TypedChoiceField(
        label="Disagreements go to",
        coerce=Tiebreak,
        choices=[(Tiebreak.REVIEWER, "Another reviewer"), (Tiebreak.RECONCILER, "A reconciler")],
    )
    reason_policy = forms.TypedChoiceField(
        label="To exclude a study, a reason is",
        coerce=ReasonPolicy,
        widget=forms.RadioSelect,
        choices=[(ReasonPolicy.OPTIONAL, "Optional"), (ReasonPolicy.REQUIRED, "Required")],
    )
    reasons = long_text("Add reasons", help_text="One on each line. The first ten get a key each.")

    def __init__(self, *data: Any, actor: Member, stage: Stage, shown: StageSettings) -> None:
        super().__init__(*data, actor=actor, stage=stage, shown=shown)
        self.initial = {
            **self.initial,
            "preset": shown.preset or "custom",
            "include_keywords": "\n".join(shown.include_keywords),
            "exclude_keywords": "\n".join(shown.exclude_keywords),
            "reasons": "",
        }
        self._reasons = shown.reasons
        for place, reason in enumerate(shown.reasons, 1):
            self.fields[f"place_{reason.id}"] = forms.IntegerField(
                label=f"Place of “{reason.label}”", initial=place, required=False
            )
            self.fields[f"reason_{reason.id}"] = forms.CharField(
                label=f"Reason {place}", initial=reason.label, required=False
            )

    def reason_rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"place_{each.id}"], self[f"reason_{each.id}"]) for each in self._reasons]

    def settings(self) -> dict[str, Any]:
        typed = self.cleaned_data
        values = super().settings()
        if typed["preset"] != "custom":
            values |= rule_settings(PRESETS[Preset(typed["preset"])])
        for name in ("include_keywords", "exclude_keywords"):
            stored = self.initial[name].splitlines()
            values[name] = [
                keyword
                for line in typed[name].splitlines()
                # One that came through the API may hold a comma of its own.
                for keyword in ([line] if line in stored else re.split(r";|,(?!\d)", line))
            ]
        in_order = sorted(self._reasons, key=lambda each: typed[f"place_{each.id}"] or 0)
        kept = [ReasonSetting(typed[f"reason_{each.id}"], each.id) for each in in_order]
        added = [ReasonSetting(line) for line in typed["reasons"].splitlines()]
        return {**values, "reasons": [each for each in (*kept, *added) if each.label.strip()]}


class WithdrawalForm(forms.Form):
    preview = forms.CharField(widget=forms.HiddenInput)
    operation_id = forms.UUIDField(widget=forms.HiddenInput)
