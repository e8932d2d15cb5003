"""The demo's extraction form, filled in for its first few studies and reconciled for two."""

from typing import Any
from uuid import UUID, uuid4

from gleanery.core.forms.changes import AddBranch, Change, SetAnswer
from gleanery.core.forms.definitions import (
    AnswerType,
    Category,
    Condition,
    Control,
    Display,
    MetadataField,
    MetadataType,
    Option,
    ResponseMode,
)
from gleanery.core.outcomes.questions import MEASURES, OUTCOME, SERIES, TIME
from gleanery.models.projects import Member
from gleanery.models.stages import Stage, StageKind
from gleanery.services.annotations.completing import complete_annotation, reopen_annotation
from gleanery.services.annotations.saving import save_changes
from gleanery.services.demo.literature import Paper
from gleanery.services.questions.assignment import assign_questions
from gleanery.services.questions.editing import add_question, edit_question
from gleanery.services.questions.lookup import questions_of
from gleanery.services.reconciliation.exclusions import propose_exclusion
from gleanery.services.reconciliation.reconciling import (
    begin_reconciliation,
    complete_reconciliation,
)
from gleanery.services.stages.editing import create_stage
from gleanery.services.stages.pools import pool_of

_NOT_REPORTED = ResponseMode("not_reported", "Not reported", suppress_descendants=True)
_UNCLEAR = ResponseMode("unclear", "Unclear", requires_reason=True)
_UNIT = MetadataField(
    "unit",
    "Unit",
    MetadataType.CHOICE,
    (Option("mg/kg"), Option("mg/l")),
    required=True,
    display=Display.INLINE,
)
_SCORES = (
    {"1": "8.1", "7": "12.9", "14": "16.2"},
    {"1": "7.8", "7": "9.4", "14": "10.3"},
    {"1": "7.9", "7": "9.1", "14": "9.8"},
)


def annotate_demo(owner: Member, reviewers: list[Member], papers: list[Paper], feed: Stage) -> None:
    stage = create_stage(
        owner, StageKind.ANNOTATION, name="Data extraction", fed_by_id=feed.pk, data_extraction=True
    )
    questions = _design(owner, stage)
    numbers = list(pool_of(stage).order_by("number").values_list("number", flat=True))
    for place, (reviewer, share) in enumerate(zip(reviewers, (5, 4), strict=True)):
        for at, number in enumerate(numbers[:share]):
            doubts = place == 1 and at == 1
            changes = _answers(questions, papers[number - 1], doubts=doubts, untreated=at == 2)
            save_changes(reviewer, stage.pk, number, changes)
            complete_annotation(reviewer, stage.pk, number)
    for number in (numbers[0], numbers[2]):
        basis = begin_reconciliation(owner, stage.pk, number).basis
        complete_reconciliation(owner, stage.pk, number, basis=basis)
    # A candidate's afterthought flags the second.
    reopen_annotation(reviewers[0], stage.pk, numbers[2])
    funder = AddBranch(uuid4(), questions["funder"], None, {"value": "Madeup Trust"})
    save_changes(reviewers[0], stage.pk, numbers[2], [funder])
    complete_annotation(reviewers[0], stage.pk, numbers[2])
    species = SetAnswer(questions["species"], {"value": papers[numbers[5] - 1].species})
    save_changes(owner, stage.pk, numbers[5], [species])
    note = "The methods show that only brain slices were treated."
    reason_id = feed.reasons.values_list("pk", flat=True).first()
    propose_exclusion(reviewers[0], stage.pk, numbers[4], reason_id=reason_id, note=note)


def _design(owner: Member, stage: Stage) -> dict[str, UUID]:
    """The ids of the form's questions, by export name or by their name as system questions."""
    ids: dict[str, UUID] = {}

    def ask(name: str, text: str, **values: Any) -> None:
        ids[name] = add_question(owner, text=text, export_name=name, **values).id

    def choice(*values: str) -> dict[str, Any]:
        options = tuple(Option(value, value.capitalize()) for value in values)
        return {"control": Control.RADIO, "options": options}

    ask("species", "Which species was studied?", **choice("rats", "mice", "zebrafish"))
    edit_question(owner, ids["species"], description="If there are several, give the main one.")
    sexes = choice("female", "male") | {"control": Control.CHECKLIST}
    ask("sexes", "Which sexes?", multiple=True, answer_array=True, optional=True, **sexes)
    ask("blinded", "Was the assessor blinded?", type=AnswerType.BOOLEAN, control=Control.CHECKBOX)
    ask(
        "randomised",
        "Were the animals randomised to groups?",
        response_modes=(_NOT_REPORTED, _UNCLEAR),
        **choice("yes", "no"),
    )
    ask(
        "randomisation_method",
        "How was the sequence generated?",
        parent_id=ids["randomised"],
        condition=Condition(any_of=("yes",)),
        response_modes=(_NOT_REPORTED,),
    )
    ask("funder", "Funder", multiple=True, optional=True)
    ask("grant", "Grant number", parent_id=ids["funder"], optional=True)
    ask(
        "dose",
        "Dose",
        category=Category.TREATMENT,
        type=AnswerType.DECIMAL,
        metadata_fields=(_UNIT,),
        response_modes=(_NOT_REPORTED, ResponseMode("not_applicable", "Not applicable")),
    )
    tree = questions_of(owner).tree
    assign_questions(owner, stage.pk, [question.id for question in tree])
    return ids | {question.system: question.id for question in tree if question.system}


def _answers(ids: dict[str, UUID], paper: Paper, *, doubts: bool, untreated: bool) -> list[Change]:
    """With `doubts`, the answers differ a little from a colleague's.

    An `untreated` cohort beside the vehicle's leaves the control for an admin to confirm.
    """
    changes: list[Change] = []

    def answer(name: str, value: object = None, unit: UUID | None = None, **more: object) -> None:
        changes.append(
            SetAnswer(ids[name], more if value is None else {"value": value, **more}, unit)
        )

    def unit(stem: str, label: str, **answers: object) -> str:
        unit_id = uuid4()
        changes.append(AddBranch(unit_id, ids[f"{stem}_label"], None, {"value": label}))
        for name, value in answers.items():
            answer(f"{stem}_{name}", value, unit_id)
        return str(unit_id)

    answer("species", paper.species)
    answer("sexes", ["female", "male"])
    answer("blinded", True)
    answer("randomised", "yes")
    answer("randomisation_method", mode_id=_NOT_REPORTED.id)
    model = unit("disease_model_induction", "Wobble syndrome", control=False)
    drug = unit("treatment", "Fictamine", control=False)
    vehicle = unit("treatment", "Vehicle", control=True)
    answer("dose", "3" if doubts else "10", UUID(drug), metadata={"unit": "mg/kg"})
    answer("dose", unit=UUID(vehicle), mode_id="not_applicable")
    outcome = unit(
        "outcome_assessment",
        paper.outcome.capitalize(),
        average_type="mean",
        error_type="sem",
        units="points",
        time_unit="days",
        greater_is_worse=False,
    )
    groups = {"Treated": [drug], "Control": [vehicle]}
    if untreated:
        groups["Untreated"] = []
    cohorts = [
        unit(
            "cohort",
            label,
            disease_models=[model],
            treatments=treatments,
            outcomes=[outcome],
            number_of_animals=str(paper.animals // len(groups)),
        )
        for label, treatments in groups.items()
    ]
    experiment = UUID(unit("experiment", "Main experiment", cohorts=cohorts))
    for cohort, averages in zip(cohorts, _SCORES, strict=False):
        series = uuid4()
        changes.append(AddBranch(series, ids[SERIES], experiment, {"value": cohort}))
        answer(OUTCOME, outcome, series)
        for day, average in averages.items():
            point = uuid4()
            changes.append(AddBranch(point, ids[TIME], series, {"value": day}))
            answer(MEASURES["average"], "61.2" if doubts and average == "16.2" else average, point)
            answer(MEASURES["error"], "1.1", point)
    return changes
