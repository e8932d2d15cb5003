"""History: recording the counts at one moment, and finding them again."""

from collections.abc import Collection, Mapping
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet

from gleanery.core.errors import Code, Refusal
from gleanery.core.statistics.counting import Family, Sheet, keys_of
from gleanery.core.statistics.grounds import without_grounds
from gleanery.models.projects import Member
from gleanery.models.statistics import Checkpoint, Observation
from gleanery.services.access import locked
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.lookup import screening_stages
from gleanery.services.statistics.source import Source
from gleanery.services.statistics.tallies import member_ids_in


def daily_identity(at: datetime) -> str:
    return f"daily:{at.date().isoformat()}"


def record_daily_checkpoint(project_id: UUID, at: datetime) -> Checkpoint:
    """Every family, from source, whether it is on or not."""
    with snapshot() as database:
        source, member_ids = Source(project_id, database), member_ids_in(project_id, database)
        sheets = {pk: source.sheet(pk) for pk, each in source.stages.items() if each.is_screening}
    return record_checkpoint(project_id, daily_identity(at), at, list(Family), member_ids, sheets)


def record_checkpoint(
    project_id: UUID,
    identity: str,
    at: datetime,
    families: Collection[Family],
    member_ids: Collection[int],
    sheets: Mapping[int, Sheet],
) -> Checkpoint:
    """`sheets` are by stage id, from one snapshot. An identity keeps its first checkpoint."""
    with locked(project_id):
        checkpoint, is_new = Checkpoint.objects.get_or_create(
            {"at": at}, project_id=project_id, identity=identity
        )
        if is_new:
            Observation.objects.bulk_create(
                Observation(
                    checkpoint=checkpoint,
                    stage=stage,
                    family=family,
                    counts={
                        key[1]: without_grounds(sheets[stage.pk].get(key, {}))
                        for key in keys_of([family], member_ids)
                    },
                )
                for stage in screening_stages(project_id).filter(pk__in=sheets)
                for family in families
            )
    return checkpoint


def checkpoints_of(actor: Member) -> QuerySet[Checkpoint]:
    """Latest first."""
    return Checkpoint.objects.filter(project_id=actor.project_id).order_by("-at", "-pk")


def observed_at(actor: Member, checkpoint_id: int, family: Family) -> dict[int, Sheet]:
    """By stage id. What the checkpoint did not observe is missing; what was zero is empty."""
    checkpoint = checkpoints_of(actor).filter(pk=checkpoint_id).first()
    if checkpoint is None:
        raise Refusal(Code.NOT_FOUND, "This project has no such checkpoint.")
    return {each.stage_id: sheet_of(each) for each in checkpoint.observations.filter(family=family)}


def sheet_of(observation: Observation) -> Sheet:
    family = Family(observation.family)
    return {(family, int(member_id)): counts for member_id, counts in observation.counts.items()}
