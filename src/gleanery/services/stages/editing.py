"""Adding, changing and deleting stages."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields, replace
from typing import Any

from django.db.models import Q

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right, Role
from gleanery.models.projects import Member
from gleanery.models.stages import ExclusionReason, Stage, StageKind
from gleanery.services.access import changing, require
from gleanery.services.batches import release_file
from gleanery.services.editing import differences
from gleanery.services.events import record
from gleanery.services.questions.assignment import require_extraction_may_end
from gleanery.services.stages.fences import apply_change
from gleanery.services.stages.lookup import require_feeder, require_open, stage_of, stages_of
from gleanery.services.stages.pools import has_work
from gleanery.services.stages.previews import SHAPING, needs_preview, require_previewed
from gleanery.services.stages.settings import (
    ReasonSetting,
    StageSettings,
    cleaned,
    in_use,
    settings_of,
)


def create_stage(actor: Member, kind: StageKind, **values: Any) -> Stage:
    """`values` are `StageSettings`. Unless they say otherwise, its creator reconciles it."""
    with changing(actor, Right.MANAGE):
        settings = cleaned(StageSettings(**{"reconciler_ids": [actor.pk], **values}))
        stage = Stage(project_id=actor.project_id, kind=kind)
        _store(actor, stage, settings)
        apply_change(actor, stage)
        record(actor, "stage.created", {"after": in_use(stage, settings)}, stage_id=stage.pk)
    return stage


def update_stage(
    actor: Member,
    stage_id: int,
    *,
    expected_version: int | None = None,
    preview: str = "",
    **values: Any,
) -> Stage:
    """Settings that `values` does not mention stay as they are.

    Once a stage has decisions, a change to its rule or pool needs the token of its `preview`.
    """
    with changing(actor, Right.MANAGE):
        stage = stage_of(actor, stage_id)
        before = settings_of(stage)
        after = cleaned(replace(before, **values))
        changed = differences(
            _by_name(before),
            _by_name(after),
            version=stage.version,
            expected_version=expected_version,
        )
        if not changed:
            return stage
        if "fed_by_id" in changed:
            require_open(stage, "change its pool")
        if needs_preview(stage, after):
            require_previewed(stage, after, preview)
        if before.data_extraction and not after.data_extraction:
            require_extraction_may_end(stage)
        stage.version += 1
        _store(actor, stage, after)
        if changed.keys() & {*SHAPING, "annotations_wanted"}:
            apply_change(actor, stage)
        data = {"before": _only(before, changed), "after": _only(after, changed)}
        record(actor, "stage.changed", dict(data), stage_id=stage.pk)
    return stage


def deletion_obstacle(actor: Member, stage: Stage) -> str:
    """Why the stage cannot be deleted, if it cannot."""
    require(actor, Right.MANAGE)
    if later := stage.feeds.first():
        return f"“{later.name}” takes its studies from this stage. Change its pool first."
    if has_work(stage):
        return "People have worked in this stage, and their work is kept."
    return ""


def delete_stage(actor: Member, stage_id: int) -> None:
    with changing(actor, Right.MANAGE):
        stage = stage_of(actor, stage_id)
        if obstacle := deletion_obstacle(actor, stage):
            raise Refusal(Code.IN_USE, obstacle)
        record(actor, "stage.deleted", {"before": in_use(stage, settings_of(stage))})
        for batch in stage.decision_imports.all():
            release_file(batch)
        stage.delete()


def _store(actor: Member, stage: Stage, settings: StageSettings) -> None:
    others = stages_of(actor).exclude(pk=stage.pk)
    if any(other.name.casefold() == settings.name.casefold() for other in others):
        detail = f"This project has a stage named “{settings.name}” already."
        raise Refusal(Code.ALREADY_EXISTS, detail, field="name")
    require_feeder(actor, stage, settings.fed_by_id)
    # A past member stays a reconciler until their place is taken or released.
    is_awaited = Q(past_role__in=list(Role))
    members = Member.objects.filter(Q(removed_at=None) | is_awaited, project_id=actor.project_id)
    if not set(settings.reconciler_ids) <= set(members.values_list("pk", flat=True)):
        detail = "Only members of this project can be its reconcilers."
        raise Refusal(Code.INVALID_INPUT, detail, field="reconciler_ids")

    columns = {**_by_name(settings), "min_agreement": settings.min_agreement or ""}
    for name in columns.keys() - {"reconciler_ids", "reasons"}:
        setattr(stage, name, columns[name])
    stage.save()
    stage.reconcilers.set(settings.reconciler_ids)
    _store_reasons(stage, settings.reasons)


def _store_reasons(stage: Stage, settings: Sequence[ReasonSetting]) -> None:
    """A reason that is no longer listed is retired; listing its label again brings it back."""
    existing = {reason.pk: reason for reason in stage.reasons.all()}
    named = {setting.id for setting in settings}
    if not named <= {None, *existing}:
        raise Refusal(Code.INVALID_INPUT, "This stage has no such reason.", field="reasons")
    unlisted = {each.label.casefold(): each for each in existing.values() if each.pk not in named}
    stage.reasons.update(retired=True)
    for position, setting in enumerate(settings):
        known = existing[setting.id] if setting.id else unlisted.get(setting.label.casefold())
        reason = known or ExclusionReason(stage=stage)
        reason.label, reason.position, reason.retired = setting.label, position, False
        reason.save()


def _by_name(settings: StageSettings) -> dict[str, object]:
    return {field.name: getattr(settings, field.name) for field in fields(settings)}


def _only(settings: StageSettings, names: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in asdict(settings).items() if name in names}
