"""Finding a project's stages."""

from uuid import UUID

from django.db.models import QuerySet

from gleanery.core.errors import Code, Refusal
from gleanery.models.projects import Member
from gleanery.models.stages import Stage, StageKind
from gleanery.services.prepared import prepared


def stages_of(actor: Member) -> QuerySet[Stage]:
    return Stage.objects.filter(project_id=actor.project_id)


def stage_of(actor: Member, stage_id: int, kind: StageKind | None = None) -> Stage:
    for stage in _stage(actor.project_id, stage_id):
        if kind in (None, stage.kind):
            return stage
    raise no_such_stage(kind or "")


def screening_stage_of(actor: Member, stage_id: int) -> Stage:
    return stage_of(actor, stage_id, StageKind.SCREENING)


def possible_feeders(actor: Member, stage: Stage) -> list[Stage]:
    screening = screening_stages(actor.project_id)
    return [each for each in screening if stage.pk is None or each.pk < stage.pk]


def require_feeder(actor: Member, stage: Stage, feeder_id: int | None) -> None:
    if feeder_id not in {None, *(each.pk for each in possible_feeders(actor, stage))}:
        detail = "A pool can come only from an earlier screening stage of this project."
        raise Refusal(Code.INVALID_INPUT, detail, field="fed_by_id")


def with_later_stages(stage: Stage, database: str = "default") -> list[Stage]:
    """The stage, then every stage whose pool depends on it."""
    chain = {stage.pk: stage}
    for later in Stage.objects.using(database).filter(project_id=stage.project_id):
        if later.fed_by_id in chain:
            chain[later.pk] = later
    return list(chain.values())


def screening_stages(project_id: UUID, database: str = "default") -> QuerySet[Stage]:
    return Stage.objects.using(database).filter(project_id=project_id, kind=StageKind.SCREENING)


def reconciles(actor: Member, stage: Stage) -> bool:
    return stage.reconcilers.filter(pk=actor.pk).exists()


def reconciled_stage(actor: Member, stage_id: int, kind: StageKind) -> Stage:
    stage = stage_of(actor, stage_id, kind)
    if not reconciles(actor, stage):
        detail = f"Only reconcilers of “{stage.name}” can do this. An admin names them."
        raise Refusal(Code.FORBIDDEN, detail)
    return stage


def no_such_stage(kind: str) -> Refusal:
    return Refusal(Code.NOT_FOUND, f"This project has no such {kind} stage.".replace("  ", " "))


def require_open(stage: Stage, wish: str) -> None:
    if stage.is_closed:
        detail = f"“{stage.name}” is closed. To {wish}, an admin must reopen it."
        raise Refusal(Code.STAGE_CLOSED, detail)


@prepared
def _stage(project_id: UUID, stage_id: int) -> QuerySet[Stage]:
    return Stage.objects.filter(project=project_id, pk=stage_id)
