"""The size of a pool, from the searches' sizes or the tallies, without reading the pool."""

from gleanery.core.screening.rule import Status
from gleanery.core.statistics.counting import Family
from gleanery.models.set_aside import Cause
from gleanery.models.stages import Stage
from gleanery.services.stages.set_aside import set_aside_in
from gleanery.services.statistics.source import Source
from gleanery.services.statistics.tallies import tallies_of


def pool_size(stage: Stage) -> int:
    """It is counted only where it is not kept."""
    kept = kept_pool_size(stage)
    return Source(stage.project_id).pool_size(stage.pk) if kept is None else kept


def kept_pool_size(stage: Stage) -> int | None:
    """None if the stage's feeder has no fresh tally."""
    if stage.fed_by_id is None:
        return Source(stage.project_id).pool_size(stage.pk)
    tally = tallies_of(stage.fed_by_id, []).filter(family=Family.PROJECT, fresh=True).first()
    if tally is None:
        return None
    aside = sum(set_aside_in(stage, cause).count() for cause in Cause)
    return int(tally.counts.get(Status.INCLUDED, 0)) - aside
