"""Stages of either kind, and their settings."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import AliasPath, Field

from gleanery.api.auth import acting
from gleanery.api.calculations import or_underway
from gleanery.api.schemas import In, Out, PageOf, PageQuery
from gleanery.api.statistics.families import StageFiguresOut
from gleanery.core.errors import Code, Refusal
from gleanery.core.screening.rule import PRESETS, Preset, Tiebreak
from gleanery.models.stages import ReasonPolicy, Stage, StageKind
from gleanery.services.paging import Page, page_of
from gleanery.services.stages import editing
from gleanery.services.stages.lookup import stage_of, stages_of
from gleanery.services.stages.previews import CHANGE, ChangePreview, preview_change
from gleanery.services.stages.settings import ReasonSetting, rule_settings, settings_of

router = Router(by_alias=True, tags=["stages"])

_PREVIEW = "/projects/{uuid:project_id}/stages/{int:stage_id}/preview"


class ReasonIn(In):
    label: str
    id: int | None = Field(None, description="Renames an existing reason.")


class SettingsIn(In):
    name: str = ""
    instructions: str = ""
    fed_by_id: int | None = Field(
        None, description="The screening stage whose included studies are the pool. Null for all."
    )
    reconciler_ids: list[int] = Field([], description="Member ids. At first, the stage's creator.")

    inclusion_criteria: str = ""
    exclusion_criteria: str = ""
    include_keywords: list[str] = []
    exclude_keywords: list[str] = []
    preset: Preset = Field(Preset.DUAL, description="Sets the next three at once.")
    min_decisions: int = 2
    min_agreement: str | None = Field("1/3", description="A fraction in a string.")
    tiebreak: Tiebreak = Tiebreak.REVIEWER
    reason_policy: ReasonPolicy = ReasonPolicy.OPTIONAL
    reasons: list[ReasonIn | str] = Field([], description="Any left out are retired.")

    annotations_wanted: int = 2
    max_in_progress: int | None = None
    data_extraction: bool = False

    def settings(self) -> dict[str, Any]:
        values = self.mentioned()
        if "preset" in values:
            rule = rule_settings(PRESETS[values.pop("preset")])
            if any(values.get(name, value) != value for name, value in rule.items()):
                detail = "The preset and the rule's parts differ. Send one or the other."
                raise Refusal(Code.INVALID_INPUT, detail, field="preset")
            values |= rule
        if "reasons" in values:
            values["reasons"] = [
                ReasonSetting(each) if isinstance(each, str) else ReasonSetting(each.label, each.id)
                for each in self.reasons
            ]
        return values


class NewStage(SettingsIn):
    name: str = Field()
    kind: StageKind = StageKind.SCREENING


class StageChanges(SettingsIn):
    expected_version: int | None = None
    preview: str = Field(
        "", description="A preview's `token`, to change the rule or pool of a stage with decisions."
    )


class EffectOut(Out):
    stage_id: int = Field(validation_alias=AliasPath("stage", "pk"))
    before: StageFiguresOut
    after: StageFiguresOut


class PreviewOut(Out):
    token: str
    effects: list[EffectOut] = Field(description="The stage, and each that depends on it.")


class ReasonOut(Out):
    id: int
    label: str


class StageOut(Out):
    id: int
    kind: StageKind
    version: int
    job_id: int | None = Field(description="The job that is applying a bulk change, if any.")
    name: str
    instructions: str
    fed_by_id: int | None
    reconciler_ids: list[int]
    inclusion_criteria: str
    exclusion_criteria: str
    include_keywords: list[str]
    exclude_keywords: list[str]
    min_decisions: int
    min_agreement: str | None
    tiebreak: Tiebreak
    reason_policy: ReasonPolicy
    reasons: list[ReasonOut]
    annotations_wanted: int
    max_in_progress: int | None
    data_extraction: bool


@router.get("/projects/{uuid:project_id}/stages", response=PageOf[StageOut])
def list_stages(request: HttpRequest, project_id: UUID, query: Query[PageQuery]) -> Page[Any]:
    stages = stages_of(acting(request, project_id)).prefetch_related("reasons", "reconcilers")
    return page_of(stages, query.paging).map(_described)


@router.post("/projects/{uuid:project_id}/stages", response={201: StageOut})
def create_stage(request: HttpRequest, project_id: UUID, body: NewStage) -> Status[Any]:
    actor = acting(request, project_id)
    stage = editing.create_stage(actor, **{**body.settings(), "kind": body.kind})
    return Status(201, _described(stage))


@router.get("/projects/{uuid:project_id}/stages/{int:stage_id}", response=StageOut)
def get_stage(request: HttpRequest, project_id: UUID, stage_id: int) -> dict[str, Any]:
    return _described(stage_of(acting(request, project_id), stage_id))


@router.patch("/projects/{uuid:project_id}/stages/{int:stage_id}", response=StageOut)
def update_stage(
    request: HttpRequest, project_id: UUID, stage_id: int, body: StageChanges
) -> dict[str, Any]:
    return _described(
        editing.update_stage(acting(request, project_id), stage_id, **body.settings())
    )


@router.post(_PREVIEW, response=or_underway(PreviewOut))
def preview_stage_change(
    request: HttpRequest, project_id: UUID, stage_id: int, body: SettingsIn
) -> ChangePreview:
    """What a new rule or pool would do. It saves nothing."""
    return preview_change(acting(request, project_id), stage_id, **body.settings())


@router.get(_PREVIEW, response=or_underway(PreviewOut))
def get_stage_change_preview(
    request: HttpRequest, project_id: UUID, stage_id: int, calculation: int
) -> ChangePreview:
    """The `Location` of a preview that answered 202."""
    actor = acting(request, project_id)
    _, shaping = CHANGE.arguments_of(actor, calculation)
    return CHANGE.ask(actor, stage_id, shaping, calculation_id=calculation).result


@router.delete("/projects/{uuid:project_id}/stages/{int:stage_id}", response={204: None})
def delete_stage(request: HttpRequest, project_id: UUID, stage_id: int) -> Status[None]:
    """Only a stage that holds no work and feeds no other."""
    editing.delete_stage(acting(request, project_id), stage_id)
    return Status(204, None)


def _described(stage: Stage) -> dict[str, Any]:
    identity = {"id": stage.pk, "kind": stage.kind, "version": stage.version}
    return {**identity, "job_id": stage.fence_id, **asdict(settings_of(stage))}
