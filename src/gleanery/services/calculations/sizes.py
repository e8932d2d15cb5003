"""How much a calculation would read, found without reading it."""

from gleanery.core.statistics.counting import TOTALS, Family
from gleanery.core.statistics.figures import StageFigures
from gleanery.models.stages import Stage
from gleanery.services.statistics.tallies import tallies_of
from gleanery.services.studies.lookup import study_count


def begun_in(stage: Stage) -> int:
    """The studies that a screening stage has begun. Without a fresh tally, it may be all."""
    for tally in tallies_of(stage.pk, [TOTALS]).filter(family=Family.PROJECT, fresh=True):
        figures = StageFigures.of({(Family.PROJECT, TOTALS): tally.counts})
        return figures.pool - figures.unscreened - figures.not_screened
    return study_count(stage.project_id)
