"""Taking a study out of one stage's pool without a verdict, and putting it back."""

from dataclasses import replace

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from gleanery.core.screening.rule import Status
from gleanery.models.projects import Member
from gleanery.models.set_aside import Cause, SetAside
from gleanery.models.stages import PoolEntry, Stage
from gleanery.services.stages.pools import decisions_on, restate, standing_of
from gleanery.services.statistics.source import Source
from gleanery.services.studies.lookup import studies_in


def set_aside_in(stage: Stage, cause: Cause, database: str = "default") -> QuerySet[SetAside]:
    """Of the studies that would otherwise be in the pool. With the pool, they are all it was given.

    A study that an earlier stage no longer includes keeps its row, which counts if it returns.
    """
    rows = SetAside.objects.using(database).filter(
        stage=stage,
        cause=cause,
        entry__study__search__published=True,
        entry__study__merged_into=None,
    )
    if stage.fed_by_id is None:
        return rows
    if stage.fence_id:
        included = Source(stage.project_id, database).studies_with(stage.fed_by_id, Status.INCLUDED)
        return rows.filter(entry__study__in=RawSQL(included, []))
    return rows.filter(
        entry__study__entries__stage=stage.fed_by_id,
        entry__study__entries__status=Status.INCLUDED,
        entry__study__entries__in_pool=True,
    )


def set_aside(actor: Member, stage: Stage, entry: PoolEntry, cause: Cause, note: str) -> SetAside:
    """Needs the project's write lock, and an entry from `entry_for`, as does `put_back`."""
    _place(stage, entry, in_pool=False)
    return SetAside.objects.create(entry=entry, stage=stage, cause=cause, note=note, member=actor)


def put_back(stage: Stage, entry: PoolEntry) -> None:
    SetAside.objects.filter(entry=entry).delete()
    study = studies_in(stage.project_id).filter(pk=entry.study_id)
    if stage.fed_by_id:
        study = study.filter(
            entries__stage=stage.fed_by_id, entries__status=Status.INCLUDED, entries__in_pool=True
        )
    _place(stage, entry, in_pool=study.exists())


def _place(stage: Stage, entry: PoolEntry, *, in_pool: bool) -> None:
    before = standing_of(entry, decisions_on(entry))
    restate(stage, entry, before, replace(before, in_pool=in_pool))
