"""Choosing the stage, the file, and the columns that hold the decisions."""

from typing import Any

from django import forms

from gleanery.core import limits
from gleanery.core.decision_import.choices import Found
from gleanery.core.decision_import.ids import IdKind
from gleanery.core.decision_import.layouts import Layout, Shape
from gleanery.models.projects import Member
from gleanery.services.stages.lookup import screening_stages
from gleanery.web.searches.forms import EncodingForm
from gleanery.web.uploads import OnceForm

SHAPES = {
    Shape.COLUMNS: "A column for each reviewer",
    Shape.ROWS: "A row for each decision, with a column that names the reviewer",
    Shape.JOINED: "Names and decisions joined with semicolons, as in SyRF’s wide export",
    Shape.RAYYAN: "In the notes, as Rayyan writes them",
    Shape.ASREVIEW: "In the notes of a RIS file, as ASReview writes them",
    Shape.WHOLE_FILE: "The whole file has one verdict, as a list from Covidence does",
}


class StageForm(OnceForm):
    def __init__(self, *data: Any, actor: Member, **options: Any) -> None:
        super().__init__(*data, **options)
        self.stages = list(screening_stages(actor.project_id).values_list("pk", "name"))
        self.fields["stage_id"] = forms.TypedChoiceField(
            label="Stage", coerce=int, choices=self.stages, help_text="Where the decisions go."
        )
        self.order_fields(["file", "stage_id"])


class FileForm(StageForm, EncodingForm):
    file = forms.FileField(
        help_text="From SyRF, Rayyan, Covidence, ASReview or Gleanery, or any table of decisions.",
        widget=forms.FileInput({"data-limit": limits.CITATION_FILE_BYTES}),
    )


class LayoutForm(forms.Form):
    """Its fields are `Layout`'s."""

    def __init__(self, *data: Any, found: Found, needs_ids: bool, **options: Any) -> None:
        super().__init__(*data, **options)
        columns = [(name, name) for name in found.columns]
        self.fields["shape"] = forms.TypedChoiceField(
            label="How the file holds its decisions",
            coerce=Shape,
            choices=list(SHAPES.items()),
            widget=forms.RadioSelect,
        )
        self.fields["decision_columns"] = forms.MultipleChoiceField(
            label="Columns of decisions",
            required=False,
            choices=columns,
            widget=forms.CheckboxSelectMultiple,
            help_text="For the first three ways above.",
        )
        labels = {
            "reviewer_column": "Column of reviewers",
            "reason_column": "Column of exclusion reasons",
            "note_column": "Column of notes",
        }
        for name, label in (labels | ({"id_column": "Column of ids"} if needs_ids else {})).items():
            self.fields[name] = forms.ChoiceField(
                label=label, required=False, choices=[("", "None"), *columns]
            )
        if needs_ids:
            self.fields["id_kind"] = forms.TypedChoiceField(
                label="Those ids are",
                coerce=IdKind,
                choices=[
                    (IdKind.CUSTOM, "Ids that came with the searches"),
                    (IdKind.NUMBER, "This project’s study numbers"),
                ],
                help_text="DOIs, PMIDs and titles are used as well.",
            )
        if len(found.stages) > 1:
            self.fields["stage_name"] = forms.ChoiceField(
                label="The file’s stage to take",
                required=False,
                choices=[*((name, name) for name in found.stages), ("", "All of them")],
            )

    def layout(self) -> Layout:
        given = self.cleaned_data
        return Layout(**{**given, "decision_columns": tuple(given["decision_columns"])})
