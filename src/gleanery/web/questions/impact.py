"""Deciding what becomes of the answers whose meaning an edit changes."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from django import forms
from django.http import QueryDict

from gleanery.core.forms.definitions import Definition, values_in
from gleanery.core.forms.impact import Handling, Treatment
from gleanery.core.forms.summaries import option_label, response_text
from gleanery.core.text import counted
from gleanery.services.questions.answered import AffectedAnswer
from gleanery.services.questions.editing import EditPreview
from gleanery.web.forms import offer

TREATMENT_NAMES = {
    Treatment.KEEP: "Keep them as they are",
    Treatment.MAP: "Change them to other answers; the originals stay in the history",
    Treatment.ASK_AGAIN: "Ask the reviewers again, which reopens their completed annotations",
}
MOST_LISTED = 100


def _token(*parts: object) -> str:
    """Stands for any text in a form, where line breaks would not survive."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


class ImpactForm(forms.Form):
    treatment = forms.ChoiceField(
        label="What should become of them?", required=False, widget=forms.RadioSelect
    )

    def __init__(self, data: QueryDict, before: Definition, edit: EditPreview) -> None:
        super().__init__(data)
        self.before, self.edit = before, edit
        after, responses = edit.question.definition, [e.answer.response for e in edit.affected]
        self.digest = _token(after, [(e.answer.id, e.answer.revision) for e in edit.affected])
        self._mappings: dict[str, tuple[str, str, dict[str, str]]] = {}

        values = Counter(value for each in responses for value in values_in(each.value))
        options = {each.value: each.label for each in after.options if not each.retired}
        for value, count in values.most_common(MOST_LISTED) if options else ():
            self._add_mapping("values", value, option_label(before, value), count, options)
        modes = {each.id: each.label for each in after.response_modes if not each.retired}
        for mode in before.response_modes if modes else ():
            if count := sum(each.mode_id == mode.id for each in responses):
                self._add_mapping("modes", mode.id, mode.label, count, modes)
        self.unlisted_values = max(len(values) - MOST_LISTED, 0) if options else 0
        treatments = TREATMENT_NAMES.items()
        offer(self, "treatment", [e for e in treatments if self._mappings or e[0] != Treatment.MAP])

    @property
    def was_seen(self) -> bool:
        """A choice holds only for the edit and the answers that were on the page."""
        return self.data.get("seen") == self.digest

    @property
    def is_outdated(self) -> bool:
        return "seen" in self.data and not self.was_seen

    @property
    def mapping_fields(self) -> Iterable[forms.BoundField]:
        return [self[name] for name in self._mappings]

    @property
    def listed(self) -> list[tuple[AffectedAnswer, str]]:
        return [(each, self._text(each)) for each in self.edit.affected[:MOST_LISTED]]

    def handling(self) -> Handling | None:
        if not (self.was_seen and self.is_valid()):
            return None
        if not self.cleaned_data["treatment"]:
            self.add_error("treatment", "Choose one, then save.")
            return None
        chosen: dict[str, dict[str, str]] = {"values": {}, "modes": {}}
        for name, (part, old, targets) in self._mappings.items():
            if self.cleaned_data[name]:
                chosen[part][old] = targets[self.cleaned_data[name]]
        return Handling(Treatment(self.cleaned_data["treatment"]), **chosen)

    def _add_mapping(
        self, part: str, old: str, label: str, count: int, offered: dict[str, str]
    ) -> None:
        targets = {_token(each): each for each in offered if each != old}
        if targets:
            name = f"becomes-{_token(part, old)}"
            self._mappings[name] = part, old, targets
            self.fields[name] = forms.ChoiceField(
                label=f"“{label}” ({counted(count, 'answer')}) becomes",
                choices=[("", "No change"), *((t, offered[new]) for t, new in targets.items())],
                required=False,
            )

    def _text(self, affected: AffectedAnswer) -> str:
        response = affected.answer.response
        if self.before.target_id and response.value:
            return counted(len(values_in(response.value)), "reference")
        return response_text(self.before, response) or "No value"
