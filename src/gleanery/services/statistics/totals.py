"""A tally's counts, for a list that would otherwise count its own rows."""

from collections import Counter

from gleanery.core.statistics.counting import Family
from gleanery.models.stages import Stage


def fresh_counts(stage: Stage, family: Family, member_id: int) -> Counter[str] | None:
    """None if it is not fresh."""
    tallies = stage.tallies.filter(family=family, member_id=member_id, fresh=True)
    return next(map(Counter, tallies.values_list("counts", flat=True)), None)
