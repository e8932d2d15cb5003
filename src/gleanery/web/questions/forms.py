"""The question editor's form: it shows a definition, and turns what was typed into changes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

from django import forms
from django.http import QueryDict

from gleanery.core.errors import Code, Refusal, camel_case
from gleanery.core.forms.definitions import (
    AnswerType,
    CheckboxDefault,
    Condition,
)
from gleanery.core.forms.naming import answer_concept, answer_noun
from gleanery.core.forms.system import editable_fields, takes_handling
from gleanery.core.forms.tree import QuestionNode, QuestionTree
from gleanery.models.stages import Stage
from gleanery.web.forms import long_text, offer, refusals_shown_on
from gleanery.web.questions import choices
from gleanery.web.questions.kinds import KINDS, SHAPE_NAMES, Kind, Shape
from gleanery.web.questions.rows import Rows, on_one_line, pasted_options, retyped

DEFAULT_NAMES = {
    CheckboxDefault.UNCHECKED: "No, until the reviewer says yes",
    CheckboxDefault.CHECKED: "Yes, until the reviewer says no",
    CheckboxDefault.INDETERMINATE: "Unanswered: the reviewer must choose",
}
_YES_OR_NO = {"true", "false"}
_SHOWN_ON = {"type": "kind", "control": "kind", "multiple": "shape", "answer_array": "shape"}


class AnyOfField(forms.MultipleChoiceField):
    """The service says which values will not do, and why."""

    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: str) -> bool:
        return True

    def bound_data(self, data: Any, initial: Any) -> list[str]:
        # Browsers send a line break as CRLF, which would match no option and so lose its tick.
        return [each.replace("\r\n", "\n") for each in data or ()]


class QuestionForm(forms.Form):
    text = forms.CharField(label="Question")
    description = long_text("Guidance for reviewers, if any", rows=2)
    kind = forms.ChoiceField(label="Kind of answer", choices=[(key, key) for key in KINDS])
    shape = forms.ChoiceField(
        label="How many answers",
        choices=list(SHAPE_NAMES.items()),
        required=False,
        widget=forms.RadioSelect,
    )
    optional = forms.BooleanField(label="Reviewers may leave it blank", required=False)
    default_checkbox_status = forms.ChoiceField(
        label="Starts as", choices=list(DEFAULT_NAMES.items()), required=False
    )
    options = long_text(
        "Add options",
        help_text="One on each line. Paste two spreadsheet columns to give a value and its label.",
    )
    target_id = forms.UUIDField(
        label="Refers to",
        required=False,
        widget=forms.Select,
        help_text="Reviewers choose among their own answers to this repeated question.",
    )
    answer_label = forms.CharField(
        label="What one of them is called",
        required=False,
        help_text="As in “Add another …”. It follows the question until you change it.",
    )
    suggested_label = forms.CharField(required=False, widget=forms.HiddenInput)
    parent_id = forms.UUIDField(label="Goes under", required=False, widget=forms.Select)
    condition = AnyOfField(
        label="Ask it only when the answer above is",
        required=False,
        help_text="With none ticked, it is always asked.",
    )
    export_name = forms.CharField(
        label="Name in exports",
        required=False,
        help_text="Letters, digits and underscores. Leave it blank to take one from the question.",
    )
    # These two hold only the errors of their lists, whose inputs are in `rows`.
    response_modes = forms.Field(label="Response modes", required=False)
    metadata_fields = forms.Field(label="Metadata fields", required=False)
    stage_ids = forms.TypedMultipleChoiceField(
        label="Ask it in", coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )
    reworded = forms.BooleanField(
        label="The new wording asks something different",
        required=False,
        help_text="Tick this to decide what becomes of the answers given to the old wording.",
    )
    version = forms.IntegerField(widget=forms.HiddenInput)
    operation_id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)

    def __init__(
        self,
        data: QueryDict | None,
        *,
        tree: QuestionTree,
        question: QuestionNode,
        stages: Sequence[Stage] = (),
        answered: bool = False,
        **initial: object,
    ) -> None:
        """`question` is a blank one, outside `tree`, when it is being added."""
        super().__init__(data, initial={**_shown(question), **initial})
        self.tree, self.question, self.answered = tree, question, answered
        self.rows = Rows.stored(question.definition) if data is None else Rows.typed(data)
        self.pasted_under = data.getlist("pasted-under") if data else []
        offer(self, "stage_ids", [(stage.pk, stage.name) for stage in stages])
        offer(self, "condition", choices.conditions(self.parent))
        if question.system:
            self._keep_only(editable_fields(question))

    @property
    def takes_handling(self) -> bool:
        return takes_handling(self.question)

    @property
    def parent(self) -> QuestionNode | None:
        typed = self["parent_id"].value() if "parent_id" in self.fields else None
        return choices.question_named(self.tree, typed)

    @property
    def kind_groups(self) -> dict[str, list[Kind]]:
        frozen = self.question.definition if self.answered else None
        return choices.kinds(frozen, self["kind"].value())

    def ready_to_show(self) -> "QuestionForm":
        """Fills the long lists, which saving and previewing do without."""
        question, fields = self.question, self.fields
        if not question.system:
            fields["parent_id"].widget.choices = choices.parents(self.tree, question, self.answered)
            fields["target_id"].widget.choices = choices.targets(self.tree, question, self.answered)
            if self.answered:
                held = {Shape.of(question.definition), self["shape"].value()}
                fields["shape"].widget.choices = [e for e in SHAPE_NAMES.items() if e[0] in held]
        if question.id not in self.tree and not self.is_bound:
            fields["text"].widget.attrs["autofocus"] = True
        return self

    def changes(self) -> dict[str, Any]:
        """Fields of a `Definition`, and `parent_id`. Parts that the page hid are left out."""
        typed, before = self.cleaned_data, self.question.definition
        changes = {
            "text": retyped(typed.get("text", ""), before.text),
            "description": typed.get("description", ""),
            "export_name": typed.get("export_name", ""),
        }
        if self.question.is_label:
            return changes | self._answer_label(changes["text"])
        changes |= self.rows.handling_changes(before)
        changes["optional"] = typed.get("optional", False)
        if self.question.system:
            return {n: changes[n] for n in changes if n in editable_fields(self.question)}
        return changes | self._structure(changes)

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """Every fault at once, so that one more save can be enough."""
        with refusals_shown_on(self):
            try:
                yield
            except Refusal as refusal:
                refusal.field = _SHOWN_ON.get(refusal.field, refusal.field)
                faults = refusal.facts.get("faults")
                inputs = {camel_case(each.name): each.name for each in self.visible_fields()}
                inputs |= {camel_case(k): v for k, v in _SHOWN_ON.items() if v in self.fields}
                for fault in faults[1:] if isinstance(faults, list) else ():
                    self.add_error(inputs.get(fault["field"]), fault["detail"])
                if refusal.code is Code.OPERATION_REUSED:
                    self.data = {**{f.name: f.data for f in self}, "operation_id": uuid4()}
                    refusal.detail = "This page has added a question. Save again to add this too."
                raise

    def _structure(self, wording: dict[str, Any]) -> dict[str, Any]:
        typed, before = self.cleaned_data, self.question.definition
        kind = KINDS.get(typed.get("kind", ""), Kind.of(before))
        shape = Shape(typed.get("shape") or Shape.ONE) if "shape" in kind.parts else kind.shapes[0]
        options = self.rows.option_changes(before)
        if kind.has_options:
            pasted = pasted_options(typed.get("options", ""))
            options += [{**each, "parent_values": self.pasted_under} for each in pasted]
        default = typed.get("default_checkbox_status") if "default" in kind.parts else None
        return {
            "control": kind.control,
            "type": kind.type,
            **dict(zip(("multiple", "answer_array"), shape.flags, strict=True)),
            "optional": wording["optional"] and "optional" in kind.parts,
            "default_checkbox_status": CheckboxDefault(default) if default else None,
            "options": [each for each in options if kind.has_options or each["retired"]],
            "target_id": typed.get("target_id") if "target" in kind.parts else None,
            "parent_id": typed.get("parent_id"),
            "condition": self._condition(),
            **(self._answer_label(wording["text"]) if shape is Shape.BRANCHES else {}),
        }

    def _condition(self) -> Condition | None:
        ticked, parent = self.cleaned_data.get("condition", []), self.parent
        if parent and parent.definition.type is AnswerType.BOOLEAN and {*ticked} <= _YES_OR_NO:
            return Condition(equals=ticked == ["true"]) if len(ticked) == 1 else None
        return Condition(any_of=tuple(ticked)) if ticked else None

    def _answer_label(self, text: str) -> dict[str, Any]:
        label, stored = self.cleaned_data.get("answer_label", ""), self.question.definition
        if label in ("", self.cleaned_data.get("suggested_label")):
            if stored.repeats and not stored.answer_label:
                return {}
            return {"answer_label": answer_concept(text), "answer_label_generated": True}
        if label == on_one_line(stored.answer_label or "") and not stored.answer_label_generated:
            return {}
        return {"answer_label": label, "answer_label_generated": False}

    def _keep_only(self, editable: frozenset[str]) -> None:
        kept = editable | {"version", "operation_id", "suggested_label", "reworded"}
        self.fields = {name: field for name, field in self.fields.items() if name in kept}


def _shown(question: QuestionNode) -> dict[str, Any]:
    definition, condition = question.definition, question.definition.condition or Condition()
    follows = definition.answer_label_generated or not definition.answer_label
    noun = on_one_line(answer_noun(definition))
    return {
        "text": on_one_line(definition.text),
        "description": definition.description,
        "export_name": definition.export_name,
        "optional": definition.optional,
        "default_checkbox_status": definition.default_checkbox_status,
        "target_id": definition.target_id,
        "kind": Kind.of(definition).key,
        "shape": Shape.of(definition),
        "answer_label": noun,
        "suggested_label": noun if follows else "",
        "parent_id": question.parent_id,
        "condition": choices.ticked_for(condition),
    }
